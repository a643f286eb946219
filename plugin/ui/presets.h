/* The scenes that the gallery offers: those built in, then the user's own. */
#pragma once

#include "scene/scene.h"

typedef struct {
  char *name;
  VkfScene *scene; /* NULL if the file cannot be used */
  char *problem;   /* then, why */
} VkfPreset;

/* An array of VkfPreset, which it owns. `user_folder` need not exist. */
GPtrArray *vkf_presets_load(const char *user_folder, VkfGradientFinder finder);
