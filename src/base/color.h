/* Colors as users write them: sRGB with straight alpha, 0 to 1. */
#pragma once

#include "base/error.h"

typedef struct {
  double rgba[4];
} VkfColor;

/* Reads #rrggbb, #rrggbbaa, the same with four digits a channel, or "transparent". */
gboolean vkf_color_parse(const char *text, VkfColor *color);

/* Uses four digits a channel only where two would lose something. */
char *vkf_color_format(VkfColor color);
