/* From a banded picture, as older programs drew them, to a smooth one with its colors in the same places. */
#pragma once

#include "escape/scene/scene.h"

gboolean vkf_scene_is_banded(const VkfScene *scene);
void vkf_scene_make_smooth(VkfScene *scene);
