/* The mean color of any rectangle of a picture, in constant time. */
#pragma once

#include "image/sketch.h"

typedef struct VkfAreaSums VkfAreaSums;

/* Free it with g_free. */
VkfAreaSums *vkf_area_sums_new(const VkfMosaic *mosaic);

/* Of the part that lies in the picture. */
VkfLinear vkf_area_mean(const VkfAreaSums *self, VkfWindow window);
