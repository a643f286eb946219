/* Colors as users write them: sRGB with straight alpha, 0 to 1. */
#pragma once

#include "base/error.h"

typedef struct {
  double rgba[4];
} VkfColor;

/* Reads #rrggbb, #rrggbbaa, the same with four digits a channel, or "transparent". */
gboolean vkf_color_parse(const char *text, VkfColor *color);

/* The same, and what people paste besides: #rgb, and six or eight digits without the #. */
gboolean vkf_color_parse_loosely(const char *text, VkfColor *color);

/* To the nearest of 256 levels a channel. */
VkfColor vkf_color_round(VkfColor color);

/* Uses four digits a channel only where two would lose something. */
char *vkf_color_format(VkfColor color);
