/* Escape counts by direct iteration in high precision: slow, and plainly right. For checking renders. */
#pragma once

#include "scene/view.h"

typedef enum { VKF_PIXEL_UNSTABLE, VKF_PIXEL_EXACT, VKF_PIXEL_WRONG } VkfPixelVerdict;

/* Judges the count that a pixel was given. The view and limit must be resolved. */
VkfPixelVerdict vkf_exact_judge(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                                GCancellable *cancel);
