/* The scenes that the gallery offers: those built in, then those in some folders. */
#pragma once

#include "scene/scene.h"

typedef struct {
  char *name;
  char *settings;  /* the string that opens it */
  VkfScene *scene; /* NULL if the file cannot be used */
  char *problem;   /* then, why */
} VkfPreset;

/* An array of VkfPreset, which it owns. The folders end with NULL, and need not exist. */
GPtrArray *vkf_presets_load(const char *const *folders, VkfGradientFinder finder);
