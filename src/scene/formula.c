#include "scene/formula.h"

#include "abi.h"

const VkfFormula vkf_formulas[] = {
    {{"mandelbrot", N_("Mandelbrot")}, 0, {-0.7, 0, 3.1, 2.5}},
    {{"burning-ship", N_("Burning Ship")}, VKF_FOLD_X | VKF_FOLD_Y, {-0.42, -0.52, 3.6, 2.7}},
    {{"tricorn", N_("Tricorn")}, VKF_FOLD_CONJUGATE, {-0.4, 0, 3.6, 3.7}},
    {{"celtic", N_("Celtic")}, VKF_FOLD_REAL, {-0.8, 0, 3, 3.7}},
    {{NULL, NULL}, 0, {0, 0, 0, 0}},
};
