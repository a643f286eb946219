/* Finds where a picture lies in another, from which it was made by cropping, growing and scaling. */
#pragma once

#include "image/area-sums.h"

#include <math.h>

/* Colors as they are compared: from 0 to 1, in steps that look about even. */
static inline VkfLinear vkf_tones(VkfLinear color) {
  for (int i = 0; i < 4; i++)
    color[i] = color[i] > 0 ? sqrtf(MIN(color[i], 1)) : 0;
  return color;
}

/* The window of `original` that `present` shows, or all of it if none fits. `differs` tells whether any place
 * there differs more than scaling explains. What a picture has gained by growing must be transparent. */
VkfWindow vkf_register(const VkfMosaic *original, const VkfMosaic *present, gboolean *differs);
