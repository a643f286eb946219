/* The pixel formats, VKF_PIXELS_*. */
#pragma once

#include "common/pixels.h"

#include <stddef.h>

static inline size_t vkf_pixel_bytes(int pixels) {
  return pixels == VKF_PIXELS_LINEAR_FLOAT || pixels == VKF_PIXELS_SRGB_FLOAT ? 16
         : pixels == VKF_PIXELS_RGBA16                                        ? 8
                                                                              : 4;
}
