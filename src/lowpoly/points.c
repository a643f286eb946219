#include "lowpoly/points.h"

#include "lowpoly/interest.h"
#include "lowpoly/spread.h"

#include <math.h>

/* Points on a crest are up to this many times closer together than those in a flat area. */
#define MOST_CROWDING 12.0
/* So that a point goes on the border rather than just inside it. */
#define BORDER_WEIGHT 1.25F
#define SEED_WEIGHT 0.15F
#define NODES_A_POINT 48.0
#define MOST_NODES 16e6

static GArray *corners_of(VkfSize size) {
  const VkfVertex corners[] = {{0, 0}, {size.width, 0}, {0, size.height}, {size.width, size.height}};
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(VkfVertex)), corners, G_N_ELEMENTS(corners));
}

static GArray *with_corners(const GArray *given, VkfSize size, GError **error) {
  for (guint i = 0; i < given->len; i++) {
    VkfVertex point = g_array_index(given, VkfVertex, i);
    if (point.x > size.width || point.y > size.height) {
      vkf_fail(error, VKF_ERROR_INPUT,
               _("points-file: the point %d %d lies outside the picture, which is %dx%d"), point.x, point.y,
               size.width, size.height);
      return NULL;
    }
  }
  return g_array_append_vals(corners_of(size), given->data, given->len);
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

static gboolean take_if_free(GHashTable *taken, VkfVertex point, VkfSize size) {
  return g_hash_table_add(taken,
                          GSIZE_TO_POINTER(1 + (gsize)point.y * ((gsize)size.width + 1) + (gsize)point.x));
}

static GArray *scatter(guint count, VkfSize size, GRand *random) {
  double area = (double)size.width * size.height, perimeter = 2.0 * (size.width + size.height);
  count = (guint)MIN(count, (size.width + 1.0) * (size.height + 1.0));
  double border_tries = MIN(perimeter * sqrt(count / area), count / 2.0) - 4;
  GArray *points = corners_of(size);
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < points->len; i++)
    take_if_free(taken, g_array_index(points, VkfVertex, i), size);
  for (guint tries = 0; points->len < count; tries++) {
    VkfVertex point = random_point(random, size, tries < border_tries);
    if (take_if_free(taken, point, size))
      g_array_append_val(points, point);
  }
  return points;
}

typedef struct {
  VkfSize nodes;
  int step; /* in pixels */
  GRand *random;
  const VkfSketch *sketch;
  const float *interest;
  float crowding;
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
  return on_border ? weight * BORDER_WEIGHT : weight;
}

static GArray *spread(const VkfStyle *style, VkfSize size, const VkfSketch *sketch, GRand *random,
                      const VkfWatch *watch, GError **error) {
  double area = (double)size.width * size.height;
  int step = (int)MAX(floor(sqrt(area / (NODES_A_POINT * style->points))), ceil(sqrt(area / MOST_NODES)));
  g_autofree float *interest = sketch ? vkf_interest_map(sketch, style->points) : NULL;
  step = sketch ? MIN(step, sketch->factor) : step;
  Weighing weighing = {{vkf_divide_up(size.width, step) + 1, vkf_divide_up(size.height, step) + 1},
                       step,
                       random,
                       sketch,
                       interest,
                       (float)pow(MOST_CROWDING, style->detail) - 1};
  GArray *points = vkf_spread(weighing.nodes, (guint)style->points, weigh, &weighing, watch, error);
  for (guint i = 0; points && i < points->len; i++) {
    VkfVertex *point = &g_array_index(points, VkfVertex, i);
    *point = (VkfVertex){MIN(point->x * step, size.width), MIN(point->y * step, size.height)};
  }
  return points;
}

gboolean vkf_points_need_sketch(const VkfStyle *style) {
  return !style->points_file && style->placement == VKF_PLACEMENT_EDGES;
}

GArray *vkf_points_place(const VkfStyle *style, const GArray *given, VkfSize size, const VkfSketch *sketch,
                         const VkfWatch *watch, GError **error) {
  if (given)
    return with_corners(given, size, error);
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)style->seed);
  if (style->placement == VKF_PLACEMENT_UNIFORM)
    return scatter((guint)style->points, size, random);
  return spread(style, size, vkf_points_need_sketch(style) ? sketch : NULL, random, watch, error);
}
