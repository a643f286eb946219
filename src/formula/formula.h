/* The formulas. A folded z^p + c needs only a row here; any other also a case in
 * shaders/fractal/other-steps.glsl. */
#pragma once

#include "base/settings.h"

typedef struct {
  double re, im, width, height;
} VkfHomeView;

typedef struct {
  VkfChoice choice;
  VkfHomeView home; /* of the plane of c, at power 2 */
  unsigned folds;   /* VKF_FOLD_* applied around z^p */

  /* Only for the others. */
  unsigned step;   /* VKF_STEP_*; 0 is z^p + c */
  unsigned traits; /* VKF_TRAIT_* */
  int degree;      /* |z| is raised to this as it escapes */
  double start;    /* z_0, where the pixel is c */
  VkfHomeView julia_home;
} VkfFormula;

/* Ends with a NULL name. A scene's `formula` is an index into it. */
extern const VkfFormula vkf_formulas[];
