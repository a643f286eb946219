/* Brush strokes as text: `radius x y x y ...`, with semicolons between strokes. Places are in thousandths of
 * the picture's width and height, and radii of its longer side. A negative radius erases. */
#pragma once

#include "base/error.h"

#define VKF_STROKE_UNITS 1000
#define VKF_MAX_STROKE_PLACES 20000

/* A straight piece of a stroke. */
typedef struct {
  double radius, from_x, from_y, to_x, to_y;
} VkfDab;

/* The VkfDab of all strokes in order; or NULL. */
GArray *vkf_strokes_parse(const char *text, GError **error);

/* Append to such a text. A stroke needs at least one place. */
void vkf_strokes_begin(GString *text, double radius);
void vkf_strokes_continue(GString *text, double x, double y);
