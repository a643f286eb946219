/* Pictures for the screen. */
#pragma once

#include "image/strips.h"

#include <cairo.h>

/* A VkfStripSink for VKF_PIXELS_RGBA8 whose data is a cairo image surface of the picture's size, in ARGB32.
 */
gboolean vkf_surface_add(const VkfStrip *strip, void *surface, GError **error);

/* The largest size of this shape that fits. */
VkfSize vkf_size_fit(VkfSize shape, VkfSize room);
