/* OKLab (Björn Ottosson, 2020), in which equal distances look about equally different. */
#pragma once

#include "base/color.h"

/* Lightness from 0 to 1, green to red, blue to yellow, and straight alpha. */
typedef struct {
  double laba[4];
} VkfOklab;

VkfOklab vkf_oklab_from_color(VkfColor color);

/* Clips what lies outside sRGB. */
VkfColor vkf_oklab_to_color(VkfOklab color);

gboolean vkf_oklab_is_in_srgb(VkfOklab color);

/* From black to white is 1, and so is from transparent to opaque. */
double vkf_oklab_distance(VkfOklab a, VkfOklab b);
