/* The few colors that a picture is about. */
#pragma once

#include "image/source.h"

#define VKF_MOST_MAIN_COLORS 7

/* VkfColors that the picture really has, opaque, and in the order of the gentlest cycle from the darkest.
 * Fails for a picture with fewer than two. */
GArray *vkf_main_colors(const VkfSource *source, GError **error);
