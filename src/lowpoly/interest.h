/* Where a picture needs points: most on the crests of its edges, and some in the detail around them. */
#pragma once

#include "image/sketch.h"

/* From 0 to 1 at each corner of the sketch's cells, row by row. Features that are too fine for `points`
 * points to show are ignored. Free it with g_free. */
float *vkf_interest_map(const VkfSketch *sketch, int points, GError **error);
