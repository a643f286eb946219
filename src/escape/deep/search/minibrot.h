/* Finding the minibrot that a view leads to. */
#pragma once

#include "base/watch.h"
#include "escape/scene/scene.h"

/* Whether the search can work with the scene's formula. Its view must be resolved. */
gboolean vkf_has_minibrots(const VkfScene *scene);

/* Moves `scene`, whose view must be resolved, to show the minibrot of lowest period in or near it that is
 * much smaller than the view; failing that, a larger one. On failure it shows what it did, but a crop has
 * become its view. */
gboolean vkf_zoom_to_minibrot(VkfScene *scene, guint *period, const VkfWatch *watch, GError **error);
