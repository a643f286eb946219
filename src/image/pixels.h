/* The pixel formats, VKF_PIXELS_*. */
#pragma once

#include "common/pixels.h"

#include <stddef.h>

static inline size_t vkf_pixel_bytes(int pixels) {
  return pixels == VKF_PIXELS_RGBA8 || pixels == VKF_PIXELS_COUNTS ? 4 : pixels == VKF_PIXELS_RGBA16 ? 8 : 16;
}

/* From RGBA8 to three bytes a pixel. */
static inline void vkf_pixels_over_black(unsigned char *to, const unsigned char *from, size_t count) {
  for (; count > 0; count--, to += 3, from += 4)
    for (int i = 0; i < 3; i++)
      to[i] = from[3] == 255 ? from[i] : (unsigned char)((from[i] * from[3] + 127) / 255);
}
