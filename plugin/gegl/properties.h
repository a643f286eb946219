/* The operation's properties: one for each row of the scene's table, and a few of its own. */
#pragma once

#include "gegl/order.h"

#define VKF_ERROR_PROPERTY "error"

/* In the order of GIMP's dialog. Call it once. */
GPtrArray *vkf_properties_new(void);

/* Fills in all that the properties say. */
void vkf_properties_read(GObject *operation, VkfOrder *order);

/* Makes the controls that are not set show the scene's values, without setting them. On the main thread, and
 * not while the graph is being processed. */
void vkf_properties_follow(GObject *operation, const VkfScene *scene);
