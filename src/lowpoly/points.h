/* The points of a low-poly picture. They lie on the corners of pixels, from (0, 0) to (width, height). */
#pragma once

#include "image/sketch.h"
#include "lowpoly/mesh.h"
#include "lowpoly/style.h"

/* What the files that a style names hold. Either may be NULL. */
typedef struct {
  GBytes *points;
  GBytes *mask; /* see emphasis.h */
} VkfStyleFiles;

gboolean vkf_points_need_sketch(const VkfStyle *style);

/* Points whose hull is the picture: those of the file and the corners; or else
 * as many as the style asks for and the picture has room for. `sketch` may be NULL unless it is needed. */
GBytes *vkf_points_place(const VkfStyle *style, VkfStyleFiles files, VkfSize size, const VkfSketch *sketch,
                         const VkfWatch *watch, GError **error);
