/* Critical points: where a step is flat in its first variable, with the others at their start. Each function
 * moves `step`. */
#pragma once

#include "escape/deep/general/formula-step.h"

/* In doubles only. */
VkfWideMatrix vkf_slope_at(VkfFormulaStep *step, guint position, VkfWideComplex point);

/* Near the point, the step changes by about 2^log2_factor times the offset to the power `order`. */
typedef struct {
  double order, log2_factor;
} VkfFlatness;

VkfFlatness vkf_flatness_at(VkfFormulaStep *step, guint position, VkfWideComplex point);

static inline gboolean vkf_flatness_is_critical(VkfFlatness self) {
  return self.order > 1.2 && self.order < 1000;
}

/* Moves `point` to a critical point nearby, as closely as doubles tell. FALSE if there is none. */
gboolean vkf_critical_find(VkfFormulaStep *step, guint position, VkfWideComplex *point);

/* Gives such a point the precision that it has room for. */
void vkf_critical_refine(VkfFormulaStep *step, guint position, mpc_ptr point);

/* Critical points around the origin and around `hint`, in an array of VkfWideComplex, the nearest to that
 * first. */
GArray *vkf_critical_search(VkfFormulaStep *step, guint position, VkfWideComplex hint);

/* A point far out, toward which the step flattens as exp does; FALSE if there is none. */
gboolean vkf_critical_find_far(VkfFormulaStep *step, mpc_ptr point);

static inline VkfWide vkf_distance(VkfWideComplex a, VkfWideComplex b) {
  return vkf_wide_complex_size(vkf_wide_complex_subtract(a, b));
}

/* As far as doubles can tell it of a multiple root. */
static inline gboolean vkf_critical_same(VkfWideComplex a, VkfWideComplex b) {
  return vkf_distance(a, b).e < MAX(a.e, -10) - 10;
}
