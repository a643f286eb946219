/* Undoing the skew that folds and other formulas that do not keep angles give a deep view. */
#pragma once

#include "base/watch.h"
#include "escape/scene/scene.h"

/* Sets the stretch of `scene`, whose view must be resolved, so that its shapes are round. The center and the
 * zoom stay. Even on failure a crop becomes its view. */
gboolean vkf_unskew(VkfScene *scene, const VkfWatch *watch, GError **error);
