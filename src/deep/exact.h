/* Escape counts by direct MPFR iteration: slow, and plainly right. For checking renders. */
#pragma once

#include "scene/view.h"

/* The count at (x, y), in pixels from the image's top left corner. The view and limit must be resolved. */
guint32 vkf_exact_count(const VkfScene *scene, VkfSize size, double x, double y, GCancellable *cancel);

/* Whether the pixel has `count` also 1/32 pixel to the left, right, above and below its center. */
gboolean vkf_exact_is_stable(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                             GCancellable *cancel);
