/* The points of a low-poly picture. They lie on the corners of pixels, from (0, 0) to (width, height). */
#pragma once

#include "image/sketch.h"
#include "lowpoly/mesh.h"
#include "lowpoly/style.h"

/* Points whose hull is the picture: those of the file and the corners; or else
 * as many as the style asks for and the picture has room for. `sketch` may be NULL unless the style follows
 * the picture. */
GBytes *vkf_points_place(const VkfStyle *style, VkfSize size, const VkfSketch *sketch, const VkfWatch *watch,
                         GError **error);
