/* From the names of a scene's gradients to their colors. */
#pragma once

#include "escape/scene/scene.h"

/* The stops of the gradient called `name`, or of the active one for NULL. NULL, with `error` unset, if the
 * finder knows no such gradient. */
typedef char *(*VkfGradientFinder)(const char *name, GError **error);

/* Unless the scene has its gradients' stops, takes them from `finder`, which may be NULL, or else from the
 * built-in gradients. */
gboolean vkf_scene_find_gradient(VkfScene *self, VkfGradientFinder finder, GError **error);
