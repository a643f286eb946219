#include "lowpoly/points.h"

#include "base/memory.h"
#include "lowpoly/fit.h"
#include "lowpoly/interest.h"
#include "lowpoly/scatter.h"

#include <math.h>

/* Points on a crest are up to this many times closer together than those in a flat area. */
#define MOST_CROWDING 12.0
/* So that a point goes on the border rather than just inside it. */
#define BORDER_WEIGHT 1.25F
#define SEED_WEIGHT 0.15F
#define NODES_A_POINT 48.0
#define MOST_NODES 16e6
/* A fit takes finer cells than the sketch's rather than leave its points no choice. */
#define LEAST_CELLS_A_POINT 4.0
/* The evenness of a fit, at no detail and at full detail. */
#define MOST_EVENNESS 0.6
#define LEAST_EVENNESS 0.004

enum { CORNERS = 4 };

static VkfVertex corner_of(VkfSize size, int index) {
  return (VkfVertex){index % 2 * size.width, index / 2 * size.height};
}

static GBytes *with_corners(VkfPoints given, VkfSize size, GError **error) {
  for (const VkfVertex *point = given.at; point < given.at + given.count; point++)
    if (point->x > size.width || point->y > size.height) {
      vkf_fail(error, VKF_ERROR_INPUT,
               _("points-file: the point %d %d lies outside the picture, which is %dx%d"), point->x, point->y,
               size.width, size.height);
      return NULL;
    }
  VkfArray points = VKF_ARRAY_OF(VkfVertex);
  if (!vkf_array_reserve(&points, CORNERS + (size_t)given.count, N_("the points"), error))
    return NULL;
  for (int i = 0; i < CORNERS; i++) {
    VkfVertex corner = corner_of(size, i);
    vkf_array_add(&points, &corner, 1);
  }
  vkf_array_add(&points, given.at, given.count);
  return vkf_array_to_bytes(&points);
}

static VkfVertex random_point(GRand *random, VkfSize size, gboolean on_border) {
  int x = g_rand_int_range(random, 0, size.width + 1), y = g_rand_int_range(random, 0, size.height + 1);
  if (!on_border)
    return (VkfVertex){x, y};
  int side = g_rand_int_range(random, 0, 2);
  return g_rand_int_range(random, 0, size.width + size.height) < size.width
             ? (VkfVertex){x, side * size.height}
             : (VkfVertex){side * size.width, y};
}

/* Points without repeats. A GHashTable would abort when it cannot grow. */
typedef struct {
  VkfArray points;
  guint *slots; /* a hash table with linear probing: a point's index plus 1, or 0 */
  guint slot_bits;
} PointSet;

static void add_if_new(PointSet *self, VkfVertex point) {
  const guint64 golden_ratio = 0x9e3779b97f4a7c15;
  size_t slot = ((guint64)point.y * (VKF_MAX_POINT_COORDINATE + 1) + (guint64)point.x) * golden_ratio >>
                (64 - self->slot_bits);
  for (; self->slots[slot]; slot = (slot + 1) & (((size_t)1 << self->slot_bits) - 1)) {
    VkfVertex taken = VKF_ARRAY_AT(self->points, VkfVertex, self->slots[slot] - 1);
    if (taken.x == point.x && taken.y == point.y)
      return;
  }
  self->slots[slot] = vkf_array_add(&self->points, &point, 1) + 1;
}

static GBytes *scatter(guint count, VkfSize size, GRand *random, GError **error) {
  double area = (double)size.width * size.height, perimeter = 2.0 * (size.width + size.height);
  count = (guint)CLAMP(count, CORNERS, (size.width + 1.0) * (size.height + 1.0));
  double border_tries = MIN(perimeter * sqrt(count / area), count / 2.0) - CORNERS;
  guint slot_bits = g_bit_storage(count) + 1;
  g_autofree guint *slots = VKF_ALLOCATE(guint, (size_t)1 << slot_bits, _("the points"), error);
  PointSet set = {VKF_ARRAY_OF(VkfVertex), slots, slot_bits};
  if (!slots || !vkf_array_reserve(&set.points, count, N_("the points"), error))
    return NULL;
  for (int i = 0; i < CORNERS; i++)
    add_if_new(&set, corner_of(size, i));
  for (guint tries = 0; set.points.len < count; tries++)
    add_if_new(&set, random_point(random, size, tries < border_tries));
  return vkf_array_to_bytes(&set.points);
}

typedef struct {
  VkfSize nodes;
  int step; /* in pixels */
  GRand *random;
  const VkfSketch *sketch;
  const float *interest;
  float crowding;
  const VkfEmphasis *emphasis;
} Weighing;

static float weigh(int x, int y, void *data) {
  const Weighing *self = data;
  float weight = 1 + SEED_WEIGHT * (float)g_rand_int(self->random) / (float)G_MAXUINT32;
  gboolean on_border = x == 0 || y == 0 || x == self->nodes.width - 1 || y == self->nodes.height - 1;
  if (self->interest) {
    /* The map's own border is blank, so the border takes after the nodes beside it. */
    VkfSize cells = self->sketch->size;
    int factor = self->sketch->factor;
    int column = MIN(MAX((x * self->step + factor / 2) / factor, 1), cells.width - 1);
    int row = MIN(MAX((y * self->step + factor / 2) / factor, 1), cells.height - 1);
    weight *= 1 + self->crowding * self->interest[row * (cells.width + 1) + column];
  }
  /* As in a fit to smooth shading, whose triangles' areas go as the inverse root of the weight. */
  if (self->emphasis)
    weight *= sqrtf(sqrtf(vkf_emphasis_weight(self->emphasis, x * self->step, y * self->step)));
  return on_border ? weight * BORDER_WEIGHT : weight;
}

static GBytes *nodes_to_pixels(VkfArray *points, int step, VkfSize size) {
  for (guint i = 0; i < points->len; i++) {
    VkfVertex *point = &VKF_ARRAY_AT(*points, VkfVertex, i);
    *point = (VkfVertex){MIN(point->x * step, size.width), MIN(point->y * step, size.height)};
  }
  return vkf_array_to_bytes(points);
}

static GBytes *spread(const VkfStyle *style, VkfSize size, const VkfSketch *sketch,
                      const VkfEmphasis *emphasis, GRand *random, const VkfWatch *watch, GError **error) {
  double area = (double)size.width * size.height;
  int step = (int)MAX(floor(sqrt(area / (NODES_A_POINT * style->points))), ceil(sqrt(area / MOST_NODES)));
  g_autofree float *interest = sketch ? vkf_interest_map(sketch, style->points, error) : NULL;
  if (sketch && !interest)
    return NULL;
  step = sketch ? MIN(step, sketch->factor) : step;
  Weighing weighing = {.nodes = {vkf_divide_up(size.width, step) + 1, vkf_divide_up(size.height, step) + 1},
                       .step = step,
                       .random = random,
                       .sketch = sketch,
                       .interest = interest,
                       .crowding = (float)pow(MOST_CROWDING, style->detail) - 1,
                       .emphasis = emphasis};
  g_auto(VkfArray) points = VKF_ARRAY_OF(VkfVertex);
  return vkf_scatter(&points, weighing.nodes, (guint)style->points, weigh, &weighing, watch, error)
             ? nodes_to_pixels(&points, step, size)
             : NULL;
}

static GBytes *fit(const VkfStyle *style, const VkfSketch *sketch, const VkfEmphasis *emphasis,
                   const VkfWatch *watch, GError **error) {
  double area = (double)sketch->full_size.width * sketch->full_size.height;
  int step = (int)CLAMP(sqrt(area / (LEAST_CELLS_A_POINT * style->points)), 1, sketch->factor);
  double evenness = MOST_EVENNESS * pow(LEAST_EVENNESS / MOST_EVENNESS, style->detail);
  g_auto(VkfMasses) masses;
  g_auto(VkfArray) points = VKF_ARRAY_OF(VkfVertex);
  return vkf_masses_init(&masses, sketch, emphasis, step, error) &&
                 vkf_fit(&points, &masses, (guint)style->points, evenness, (guint32)style->seed, watch, error)
             ? nodes_to_pixels(&points, step, sketch->full_size)
             : NULL;
}

GBytes *vkf_points_place(const VkfStyle *style, VkfSize size, const VkfSketch *sketch, const VkfWatch *watch,
                         GError **error) {
  if (style->recipe.files[VKF_POINTS_FILE])
    return with_corners(vkf_points_in(style->recipe.files[VKF_POINTS_FILE]), size, error);
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)style->seed);
  if (style->placement == VKF_PLACEMENT_UNIFORM)
    return scatter((guint)style->points, size, random, error);
  g_autofree VkfEmphasis *emphasis = style->recipe.files[VKF_MASK_FILE] || style->strokes
                                         ? vkf_emphasis_new(style, style->recipe.files[VKF_MASK_FILE], size)
                                         : NULL;
  if (style->placement == VKF_PLACEMENT_FIT)
    return fit(style, sketch, emphasis, watch, error);
  return spread(style, size, vkf_style_follows_picture(style) ? sketch : NULL, emphasis, random, watch,
                error);
}
