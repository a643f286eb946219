/* The parts of the reader of Kalles Fraktaler's files. All record their refusals in `fields`. */
#pragma once

#include "escape/import/fields.h"

/* What the colors need to know of the formula. */
typedef struct {
  int power;          /* the base of the smooth count's logarithm */
  gboolean converges; /* its orbits stop when they come to rest, and do not escape */
} VkfKfOrbits;

static inline double vkf_kf_number(VkfFields *fields, const char *key, double fallback) {
  return vkf_fields_number(fields, key, fallback, -1e15, 1e15);
}

/* Gives the scene's parameter `name` the complex number of two keys. */
void vkf_kf_copy_parameter(VkfFields *fields, const char *re_key, const char *im_key, double usual_re,
                           const char *name);

/* In both, `start` is the code that sets the seed, or is empty. The view must have been read. */
VkfKfOrbits vkf_kf_read_type(VkfFields *fields, const char *start);
void vkf_kf_read_hybrid(VkfFields *fields, const char *start);

void vkf_kf_read_colors(VkfFields *fields, VkfKfOrbits orbits);

/* Whether the file's fraction of a count is linear in |z|. */
gboolean vkf_kf_smooths_linearly(VkfFields *fields);
