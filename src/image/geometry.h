/* Sizes and rectangles, in pixels. */
#pragma once

#include "base/error.h"

/* GIMP's own limit on an image's side. */
#define VKF_MAX_SIDE 524288

typedef struct {
  int width, height;
} VkfSize;

typedef struct {
  int x, y, width, height;
} VkfRect;

/* Pixels an inch; 0 if unknown. */
typedef struct {
  double x, y;
} VkfResolution;

#define VKF_MAX_DPI 65535

gboolean vkf_size_check(VkfSize size, GError **error);

/* Checks the size, and that `region` is empty or lies inside it. */
gboolean vkf_region_check(VkfSize size, VkfRect region, GError **error);

static inline int vkf_divide_up(int dividend, int divisor) {
  return (dividend + divisor - 1) / divisor;
}
