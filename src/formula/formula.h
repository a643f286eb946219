/* The formulas. A folded z^p + c needs only a row here; any other also a case in
 * shaders/fractal/other-steps.glsl. */
#pragma once

#include "base/settings.h"

typedef struct {
  double re, im, width, height;
} VkfHomeView;

typedef struct {
  VkfChoice choice;
  VkfHomeView home, julia_home; /* at power 2; an empty Julia home is the usual one */

  gboolean is_folded_power; /* z^p + c with `folds`: it has the tuned kernels, and MPFR steps */
  gboolean perturbs;        /* it can be drawn at any depth */
  gboolean has_minibrots;
  gboolean has_power, has_q;
  gboolean lacks_c;     /* the pixel is always the start */
  gboolean finds_roots; /* of unity, which pick the color; with only two there is no fractal */
  gboolean may_return;  /* an orbit can come back inside the escape radius */

  unsigned folds;       /* VKF_FOLD_* */
  unsigned kernel_case; /* VKF_STEP_* */
  unsigned needs;       /* VKF_NEEDS_* */
  int degree;           /* |z| is raised to this as it escapes; 0: the scene's power */
  double start;         /* z_0, where the pixel is c */
} VkfFormula;

/* Ends with a NULL name. A scene's `formula` is an index into it. */
extern const VkfFormula vkf_formulas[];

/* The lowest that draws a fractal. */
static inline int vkf_formula_usual_power(const VkfFormula *self) {
  return self->finds_roots ? 3 : 2;
}
