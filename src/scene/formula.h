/* The formulas. Each has a row here and a step in shaders/lib/formula.glsl. */
#pragma once

#include "scene/settings.h"

typedef struct {
  double re, im, width, height;
} VkfHomeView;

typedef struct {
  VkfChoice choice;
  unsigned folds;   /* VKF_FOLD_* applied around z^p */
  VkfHomeView home; /* at power 2 */
} VkfFormula;

/* Ends with a NULL name. A scene's `formula` is an index into it. */
extern const VkfFormula vkf_formulas[];
