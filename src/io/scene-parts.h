/* What a scene names and, once it is saved, holds: its gradients and its trap's picture. */
#pragma once

#include "io/load.h"

/* Makes sure that the scene holds them all, from files if that is what it names. */
gboolean vkf_scene_load_parts(VkfScene *scene, const VkfLoader *loader, GError **error);
