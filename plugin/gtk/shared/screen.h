/* Color management for previews. */
#pragma once

#include "gtk/shared/toolkit.h"

/* Turns an ARGB32 surface into the colors of the widget's monitor, as GIMP's preferences say. Its colors are
 * those that are read from `image`, or sRGB for VKF_NONE; a widget must keep to one. */
void vkf_screen_convert(GtkWidget *widget, cairo_surface_t *surface, VkfImage image);
