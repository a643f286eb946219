/* Triangles as text and as SVG. The caller finishes the output. */
#pragma once

#include "base/watch.h"
#include "io/output.h"
#include "lowpoly/facets.h"

/* One triangle a line: x0 y0 x1 y1 x2 y2. */
gboolean vkf_write_triangles(VkfOutput *output, const VkfMesh *mesh, const VkfWatch *watch, GError **error);

/* SVG has no blend of three colors, so each is approximated by a linear gradient. The picture is scaled to
 * `size`, which is given in inches unless `dpi` is 0. */
gboolean vkf_write_svg(VkfOutput *output, const VkfFacets *facets, const VkfStyle *style, VkfSize size,
                       double dpi, const VkfWatch *watch, GError **error);
