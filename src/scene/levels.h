/* The settings levels and inside-levels: rising values that divide a gradient into equal parts. */
#pragma once

#include "base/error.h"
#include "fractal/abi.h"

typedef struct {
  int count;
  double values[VKF_MAX_LEVELS];
} VkfLevels;

gboolean vkf_levels_parse(VkfLevels *self, const char *text, GError **error);

/* The levels between which equal shares of the lowest `part` of some sorted doubles lie. Without any, those
 * of `usual`. */
char *vkf_levels_fit(const GArray *values, double part, const double usual[2]);
