/* Paints a plan's facets and their outlines. */
#include "base/memory.h"
#include "lowpoly/plan.h"

enum { TILE_PIXELS = 1 << 16, MOST_WORKERS = 4 };

typedef struct {
  const VkfLowpolyPlan *plan;
  const VkfEncoder *encoder;
  VkfLinear outline;
  VkfLinear *tiles; /* one a worker */
} Painting;

/* Adds a ramp to the pixels of a tile. */
typedef struct {
  VkfLinear *pixels;
  VkfRect tile;
  VkfRamp ramp;
  VkfCorner origin;
  VkfLinear lowest, highest;
} Brush;

static VkfLinear *row_of(const Brush *self, int y) {
  return self->pixels + (ptrdiff_t)(y - self->tile.y) * self->tile.width;
}

static void add_flat(int y, int x, int end, float share, void *data) {
  const Brush *self = data;
  VkfLinear *row = row_of(self, y), color = self->ramp.color * share;
  for (; x < end; x++)
    row[x - self->tile.x] += color;
}

static VkfLinear color_at(const Brush *self, double x, double y) {
  return self->ramp.color + self->ramp.per_x * (float)(x - self->origin.x) +
         self->ramp.per_y * (float)(y - self->origin.y);
}

static void add_ramp(int y, int x, int end, float share, void *data) {
  const Brush *self = data;
  for (VkfLinear *row = row_of(self, y); x < end; x++) {
    VkfLinear color = color_at(self, x + 0.5, y + 0.5);
    /* The center of a partly covered pixel may be far outside a thin triangle. */
    for (int i = 0; share < 1 && i < 4; i++)
      color[i] = CLAMP(color[i], self->lowest[i], self->highest[i]);
    row[x - self->tile.x] += color * share;
  }
}

/* Adds gain * fill + offset, within `corners`. */
static void add_triangle(VkfLinear *pixels, const VkfFacetWalk *walk, const VkfCorner corners[3], float gain,
                         VkfLinear offset) {
  VkfRamp fill = vkf_facet_ramp(walk);
  Brush brush = {.pixels = pixels,
                 .tile = walk->clip,
                 .ramp = {fill.color * gain + offset, fill.per_x * gain, fill.per_y * gain},
                 .origin = walk->corners[0]};
  if (walk->facets->flat) {
    vkf_cover(corners, walk->clip, add_flat, &brush);
    return;
  }
  const VkfLinear *colors = walk->facets->colors + 3 * (size_t)walk->triangle;
  for (int i = 0; i < 4; i++) {
    float a = colors[0][i], b = colors[1][i], c = colors[2][i];
    brush.lowest[i] = MIN(a, MIN(b, c)) * gain + offset[i];
    brush.highest[i] = MAX(a, MAX(b, c)) * gain + offset[i];
  }
  vkf_cover(corners, walk->clip, add_ramp, &brush);
}

/* What is farther than `margin` from every side is a smaller triangle around the same inscribed circle. */
static gboolean shrink(const VkfCorner from[3], double margin, VkfCorner to[3]) {
  VkfCorner center = {0, 0};
  double perimeter = 0, twice_area = 0;
  for (int i = 0; i < 3; i++) {
    VkfCorner a = from[(i + 1) % 3], b = from[(i + 2) % 3];
    double opposite = sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
    center = (VkfCorner){center.x + opposite * from[i].x, center.y + opposite * from[i].y};
    perimeter += opposite;
    twice_area += from[i].x * (a.y - b.y);
  }
  double lost = margin * perimeter / twice_area;
  for (int i = 0; i < 3; i++)
    to[i] = (VkfCorner){from[i].x + lost * (center.x / perimeter - from[i].x),
                        from[i].y + lost * (center.y / perimeter - from[i].y)};
  return lost > 0 && lost < 1;
}

/* Each triangle is painted with the outline over its fill, and then has it taken off again inside. */
static const void *paint_tile(guint worker, VkfRect tile, G_GNUC_UNUSED const VkfWatch *watch, void *data,
                              G_GNUC_UNUSED GError **error) {
  const Painting *self = data;
  const VkfLowpolyPlan *plan = self->plan;
  size_t count = (size_t)tile.width * (size_t)tile.height;
  VkfLinear *pixels = memset(self->tiles + (size_t)worker * TILE_PIXELS, 0, count * sizeof(VkfLinear));
  VkfCorner scale = {(double)plan->size.width / plan->facets->size.width,
                     (double)plan->size.height / plan->facets->size.height};
  for (VkfFacetWalk walk = {plan->facets, scale, tile}; vkf_facet_walk_next(&walk);) {
    add_triangle(pixels, &walk, walk.corners, 1 - self->outline[3], self->outline);
    VkfCorner inside[3];
    if (self->outline[3] > 0 && shrink(walk.corners, plan->style->outline * scale.x / 2, inside))
      add_triangle(pixels, &walk, inside, self->outline[3], -self->outline);
  }
  vkf_encode(self->encoder, pixels, pixels, count);
  return pixels;
}

gboolean vkf_lowpoly_paint(G_GNUC_UNUSED void *renderer, const void *made, const VkfJob *job,
                           const VkfWatch *watch, GError **error) {
  const VkfLowpolyPlan *plan = made;
  guint workers = MIN(g_get_num_processors(), MOST_WORKERS);
  g_autofree VkfEncoder *encoder = vkf_encoder_new(plan->pixels);
  g_autofree VkfLinear *tiles =
      VKF_ALLOCATE(VkfLinear, (size_t)workers * TILE_PIXELS, _("the picture"), error);
  if (!tiles)
    return FALSE;
  float outline[4] = {0};
  if (plan->style->outline > 0)
    vkf_color_to_linear(plan->style->outline_color, outline);
  Painting painting = {.plan = plan,
                       .encoder = encoder,
                       .outline = {outline[0], outline[1], outline[2], outline[3]},
                       .tiles = tiles};
  return vkf_strips_run(
      &(VkfStripJob){.region = job->region.width > 0 ? job->region : vkf_whole_rect(plan->size),
                     .pixel_bytes = vkf_pixel_bytes(plan->pixels),
                     .tile_pixels = TILE_PIXELS,
                     .workers = workers,
                     .paint = paint_tile,
                     .paint_data = &painting,
                     .sink = job->sink,
                     .sink_data = job->sink_data},
      watch, error);
}
