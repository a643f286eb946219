/* The file that trap-image names. */
#pragma once

#include "escape/scene/scene.h"
#include "kind/load.h"

/* Makes sure that a scene whose trap is a picture holds its pixels. */
gboolean vkf_scene_load_picture(VkfScene *scene, const VkfLoader *loader, GError **error);
