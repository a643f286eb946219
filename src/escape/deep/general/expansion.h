/* The power series of a step whose terms cancel, as those of z^2 - 2z do near 1. */
#pragma once

#include "escape/deep/general/formula-step.h"

/* `step` must have been looked at. `spare` is moved. `*log2_cured` is the offset from which the
 * differences are good again. */
VkfExpansion vkf_expand(const VkfFormulaStep *step, VkfFormulaStep *spare, double *log2_cured);

VkfParts vkf_parts_of(VkfWideComplex value);
