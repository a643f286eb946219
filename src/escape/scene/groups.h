/* The scene's keys as a user finds them. */
#pragma once

#include "kind/kind.h"

extern const VkfGroup vkf_scene_groups[];
