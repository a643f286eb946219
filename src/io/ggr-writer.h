/* Gradients as GIMP's files (.ggr). */
#pragma once

#include "image/gradient.h"

/* GIMP gets straight pieces in sRGB, as many as it takes to stay within half a level of 255. */
gboolean vkf_gradient_save_ggr(const VkfGradient *gradient, const char *name, const char *path,
                               GError **error);
