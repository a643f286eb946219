#include "escape/zoom-map/map-layout.h"

#include <math.h>

/* In the corners a pixel has this many texels a side, and nearer to the center more. */
#define PLAIN_DENSITY 0.6
#define SMOOTH_DENSITY 1.0
#define DRIFT 1.3
#define FARTHEST_CROP 2.0

/* The finest level is nearly all of the memory, so it advances in smaller steps. */
#define FIRST_RING_OCTAVES 0.25

static double farthest_corner(const VkfMapLayout *self, VkfSize size, double x, double y) {
  return hypot(fmax(x, size.width - x) * self->pitch.u, fmax(y, size.height - y) * self->pitch.v) /
         self->pixel;
}

/* How many octaves from a pixel at this radius its texels can lie. */
static double filter_octaves(const VkfMapLevel *level, double radius) {
  double row = level->octaves / level->ring.height;
  return (fmax(1 / (G_LN2 * radius), row) + 1.1 * row) / 2;
}

static void add_level(VkfMapLayout *self, double columns, double outer, double inner, double corner) {
  VkfMapLevel *level = &self->levels[self->count];
  level->octaves = self->count++ == 0 ? FIRST_RING_OCTAVES : 1;
  level->ring = (VkfSize){(int)ceil(columns), (int)ceil(columns * level->octaves * G_LN2 / (2 * G_PI))};
  level->outermost = -log2(outer) - filter_octaves(level, outer);
  level->innermost = -log2(inner) + filter_octaves(level, inner);
  level->view_offset = log2(fmin(outer / corner, 1) / 2);
  level->capacity = (int)ceil((level->innermost - level->outermost) / level->octaves) + 1;
  level->first_texel = self->texels;
  self->texels += (size_t)level->capacity * (size_t)level->ring.width * (size_t)level->ring.height;
}

gboolean vkf_map_layout_init(VkfMapLayout *self, const VkfScene *scene, VkfSize size, gboolean drifts) {
  const double least_columns = 32;
  *self = (VkfMapLayout){.pitch = vkf_view_pixel_pitch(scene, size)};
  self->pixel = sqrt(fabs(self->pitch.u * self->pitch.v));
  double x = 0, y = 0;
  vkf_view_origin(scene, size, &x, &y);
  double corner = farthest_corner(self, size, x, y);
  if (corner > FARTHEST_CROP * hypot(size.width, size.height) / 2)
    return FALSE;
  self->reach = corner * (drifts ? DRIFT : 1);
  self->view_side = (int)fmin(ceil(fmax(2 * corner, 1 / self->pixel)), VKF_MAX_SIDE);
  double columns =
      fmax(2 * G_PI * corner * (scene->antialias > 1 ? SMOOTH_DENSITY : PLAIN_DENSITY), least_columns);
  self->first_fade = columns / (2 * G_PI * VKF_MAP_WIDEST);
  double outer = self->reach, fade = self->first_fade;
  while (outer > VKF_MAP_NEAREST) {
    add_level(self, columns, outer, fmax(fade / pow(VKF_MAP_RATIO, VKF_MAP_FADE), VKF_MAP_NEAREST), corner);
    outer = fade;
    fade /= VKF_MAP_RATIO;
    columns /= VKF_MAP_RATIO;
  }
  return TRUE;
}

gboolean vkf_map_layout_covers(const VkfMapLayout *self, VkfSize size, double x, double y) {
  return farthest_corner(self, size, x, y) <= self->reach;
}

VkfRingRange vkf_map_level_rings(const VkfMapLevel *self, double pixel_depth) {
  int first = (int)floor((pixel_depth + self->outermost) / self->octaves);
  int last = (int)floor((pixel_depth + self->innermost) / self->octaves);
  return (VkfRingRange){first, MIN(last + 1 - first, self->capacity)};
}

int vkf_map_level_slot(const VkfMapLevel *self, int ring) {
  return (ring % self->capacity + self->capacity) % self->capacity * self->ring.height;
}
