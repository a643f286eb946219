/* Points whose triangles, each in one color, come closest to the picture. */
#pragma once

#include "base/array.h"
#include "base/watch.h"
#include "lowpoly/masses.h"

/* Fills an empty array with `count` different corners of cells, or with all if those are fewer. `evenness` is
 * the difference of colors that matters as much as the mean distance between points. */
gboolean vkf_fit(VkfArray *points, const VkfMasses *masses, guint count, double evenness, guint32 seed,
                 const VkfWatch *watch, GError **error);
