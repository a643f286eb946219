/* The one way in for files that hold a scene. */
#pragma once

#include "scene/scene.h"

#define VKF_MAX_FILE_BYTES (4 << 20)

/* Every failure is VKF_ERROR_INPUT, and names the file. */
VkfScene *vkf_scene_load(const char *path, GError **error);
