/* Colors as users write them: sRGB with straight alpha, 0 to 1. */
#pragma once

#include "scene/base.h"

typedef struct {
  double rgba[4];
} VkfColor;

/* Reads #rrggbb, #rrggbbaa, the same with four digits a channel, or "transparent". */
gboolean vkf_color_parse(const char *text, VkfColor *color);

/* Uses four digits a channel only where two would lose something. */
char *vkf_color_format(VkfColor color);

double vkf_srgb_to_linear(double encoded);
double vkf_linear_to_srgb(double linear);

/* Linear light with premultiplied alpha, in which colors may be averaged. */
void vkf_color_to_light(VkfColor color, float light[4]);
