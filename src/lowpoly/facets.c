#include "lowpoly/facets.h"

#include "base/memory.h"

enum { GROUP_TRIANGLES = 128 };

typedef double Sum __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));

static VkfBounds bounds_of(const VkfMesh *mesh, guint32 first, guint32 end) {
  VkfBounds bounds = {{G_MAXINT32, G_MAXINT32}, {0, 0}};
  for (guint32 triangle = first; triangle < end; triangle++)
    for (int i = 0; i < 3; i++) {
      VkfVertex p = mesh->vertices[mesh->triangles[triangle].corners[i]];
      bounds = (VkfBounds){{MIN(bounds.low.x, p.x), MIN(bounds.low.y, p.y)},
                           {MAX(bounds.high.x, p.x), MAX(bounds.high.y, p.y)}};
    }
  return bounds;
}

static gboolean is_near(const VkfFacetWalk *self, VkfBounds bounds) {
  VkfRect clip = self->clip;
  return bounds.high.y * self->scale.y > clip.y - 1 &&
         bounds.low.y * self->scale.y < clip.y + clip.height + 1 &&
         bounds.high.x * self->scale.x > clip.x - 1 && bounds.low.x * self->scale.x < clip.x + clip.width + 1;
}

gboolean vkf_facet_walk_next(VkfFacetWalk *self) {
  const VkfMesh *mesh = self->facets->mesh;
  while (self->next < mesh->triangle_count) {
    if (self->next % GROUP_TRIANGLES == 0 &&
        !is_near(self, self->facets->groups[self->next / GROUP_TRIANGLES])) {
      self->next += GROUP_TRIANGLES;
      continue;
    }
    self->triangle = self->next++;
    if (!is_near(self, bounds_of(mesh, self->triangle, self->next)))
      continue;
    for (int i = 0; i < 3; i++) {
      VkfVertex p = mesh->vertices[mesh->triangles[self->triangle].corners[i]];
      self->corners[i] = (VkfCorner){p.x * self->scale.x, p.y * self->scale.y};
    }
    return TRUE;
  }
  return FALSE;
}

static double twice_area(const VkfCorner p[3]) {
  return (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[2].x - p[0].x) * (p[1].y - p[0].y);
}

VkfRamp vkf_facet_ramp(const VkfFacetWalk *walk) {
  if (walk->facets->mode == VKF_FILL_MEAN)
    return (VkfRamp){walk->facets->colors[walk->triangle]};
  const VkfLinear *colors = walk->facets->colors + 3 * (size_t)walk->triangle;
  const VkfCorner *p = walk->corners;
  VkfLinear first = colors[1] - colors[0], second = colors[2] - colors[0];
  float area = (float)twice_area(p);
  return (VkfRamp){colors[0], (first * (float)(p[2].y - p[0].y) - second * (float)(p[1].y - p[0].y)) / area,
                   (second * (float)(p[1].x - p[0].x) - first * (float)(p[2].x - p[0].x)) / area};
}

/* Takes colors from a picture, band by band. */
typedef struct {
  VkfFacets *facets;
  double scale;
  VkfSize size; /* of the picture, which is the mesh's times the scale */
  VkfRect band;
  const VkfLinear *pixels;
  Sum sum;
} Sampling;

static void add_run(int y, int x, int end, float share, void *data) {
  Sampling *self = data;
  const VkfLinear *row = self->pixels + (ptrdiff_t)(y - self->band.y) * self->band.width;
  Sum sum = {0};
  for (; x < end; x++)
    sum += __builtin_convertvector(row[x], Sum);
  self->sum += sum * (double)share;
}

/* A corner's color is the mean of the four pixels around it. */
static VkfLinear share_of_corner(const Sampling *self, VkfCorner corner) {
  VkfLinear sum = {0};
  for (int i = 0; i < 4; i++) {
    int x = CLAMP((int)lround(corner.x) - i % 2, 0, self->size.width - 1);
    int y = CLAMP((int)lround(corner.y) - i / 2, 0, self->size.height - 1) - self->band.y;
    if (y >= 0 && y < self->band.height)
      sum += self->pixels[(ptrdiff_t)y * self->band.width + x] / 4;
  }
  return sum;
}

static VkfLinear share_of_mean(Sampling *self, const VkfCorner corners[3]) {
  self->sum = (Sum){0};
  vkf_cover(corners, self->band, add_run, self);
  return __builtin_convertvector(self->sum * (2 / twice_area(corners)), VkfLinear);
}

/* The quarter of a triangle at one of its corners. */
static VkfLinear share_of_tip(Sampling *self, const VkfCorner corners[3], VkfCorner tip) {
  VkfCorner halfway[3];
  for (int i = 0; i < 3; i++)
    halfway[i] = (VkfCorner){(corners[i].x + tip.x) / 2, (corners[i].y + tip.y) / 2};
  return share_of_mean(self, halfway);
}

static void sample_band(VkfRect band, const VkfLinear *pixels, void *data) {
  Sampling *self = data;
  self->band = band;
  self->pixels = pixels;
  VkfLinear *colors = self->facets->colors;
  VkfFillMode mode = self->facets->mode;
  for (VkfFacetWalk walk = {self->facets, {self->scale, self->scale}, band}; vkf_facet_walk_next(&walk);) {
    if (mode == VKF_FILL_MEAN)
      colors[walk.triangle] += share_of_mean(self, walk.corners);
    for (size_t i = 0; mode != VKF_FILL_MEAN && i < 3; i++)
      colors[3 * (size_t)walk.triangle + i] += mode == VKF_FILL_BLEND
                                                   ? share_of_corner(self, walk.corners[i])
                                                   : share_of_tip(self, walk.corners, walk.corners[i]);
  }
}

static VkfFacets *blank_facets(const VkfMesh *mesh, VkfFillMode mode, VkfSize size, GError **error) {
  guint32 count = mesh->triangle_count;
  const char *purpose = _("the triangles' colors");
  g_autoptr(VkfFacets) self = g_new(VkfFacets, 1);
  *self = (VkfFacets){mesh, size, mode};
  self->colors = VKF_ALLOCATE(VkfLinear, (size_t)count * (mode == VKF_FILL_MEAN ? 1 : 3), purpose, error);
  self->groups = self->colors ? VKF_ALLOCATE(VkfBounds, count / GROUP_TRIANGLES + 1, purpose, error) : NULL;
  if (!self->groups)
    return NULL;
  for (guint32 first = 0; first < count; first += GROUP_TRIANGLES)
    self->groups[first / GROUP_TRIANGLES] = bounds_of(mesh, first, MIN(first + GROUP_TRIANGLES, count));
  return g_steal_pointer(&self);
}

VkfFacets *vkf_facets_new(const VkfMesh *mesh, VkfFillMode mode, const VkfSource *source,
                          const VkfWatch *watch, GError **error) {
  g_autoptr(VkfFacets) self = blank_facets(mesh, mode, source->size, error);
  gboolean ok =
      self && vkf_source_scan(source, sample_band, &(Sampling){self, 1, source->size}, watch, error);
  return ok ? g_steal_pointer(&self) : NULL;
}

VkfFacets *vkf_facets_new_from_sketch(const VkfMesh *mesh, VkfFillMode mode, const VkfSketch *sketch,
                                      GError **error) {
  VkfFacets *self = blank_facets(mesh, mode, sketch->full_size, error);
  if (self)
    sample_band((VkfRect){0, 0, sketch->size.width, sketch->size.height}, sketch->cells,
                &(Sampling){self, 1.0 / sketch->factor, sketch->size});
  return self;
}

void vkf_facets_free(VkfFacets *self) {
  if (!self)
    return;
  g_free(self->colors);
  g_free(self->groups);
  g_free(self);
}
