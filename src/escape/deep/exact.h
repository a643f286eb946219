/* Escape counts by direct iteration in high precision: slow, and plainly right. For checking renders. */
#pragma once

#include "base/watch.h"
#include "escape/scene/view.h"

typedef enum { VKF_PIXEL_UNSTABLE, VKF_PIXEL_EXACT, VKF_PIXEL_WRONG } VkfPixelVerdict;

/* What a step takes, where one of a shallow z^2 + c is 1: about a third of a microsecond. */
double vkf_exact_step_work(const VkfScene *scene);

/* Judges the count that a pixel was given. The view and limit must be resolved. */
VkfPixelVerdict vkf_exact_judge(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                                GCancellable *cancel);

/* The same, but quicker, since it does not tell the other two verdicts apart. */
gboolean vkf_exact_is_wrong(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                            GCancellable *cancel);
