/* Which of the renderer's pixel formats suits a buffer, and what babl is told about it. */
#pragma once

#include "image/pixels.h"

#include <babl/babl.h>

typedef struct {
  int pixels; /* VKF_PIXELS_* */
  const Babl *babl;
} VkfFormat;

/* For colors in sRGB. */
VkfFormat vkf_format_for_srgb(const Babl *buffer);

/* For colors in the buffer's own space. */
VkfFormat vkf_format_for_own_colors(const Babl *buffer);

/* For numbers that are stored as they are, whatever the buffer's curve and profile. */
VkfFormat vkf_format_for_data(const Babl *buffer);
