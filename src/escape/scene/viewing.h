/* A scene's view, for those who know only its kind. */
#pragma once

#include "escape/scene/view.h"
#include "kind/kind.h"

extern const VkfViewing vkf_scene_viewing;
