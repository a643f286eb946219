#include "scene/coloring.h"

/* The bulk of the view gets most of the first pass; the curve tames the long tail near the set. */
#define FIT_TO_COUNTS .usual_transfer = VKF_TRANSFER_LOG, .period = {0.75, 1.5, 24}

const VkfColoring vkf_colorings[] = {
    {{"smooth", N_("Smooth count")}, .value = VKF_VALUE_SMOOTH_COUNT, FIT_TO_COUNTS},
    {{"bands", N_("Bands")}, .value = VKF_VALUE_COUNT, FIT_TO_COUNTS},
    {{"distance", N_("Distance estimate")},
     VKF_MEASURE_DISTANCE,
     VKF_VALUE_MEASURE,
     .needs_slopes = TRUE,
     .draws_filaments = TRUE,
     .period = {0.9, 1, 10}},
    {{"stripes", N_("Stripe average")},
     VKF_MEASURE_STRIPES,
     VKF_VALUE_MEASURE,
     .follows_orbit = TRUE,
     .period = {0.99, 1, 0.05}},
    {{"trap", N_("Orbit trap")},
     VKF_MEASURE_TRAP,
     VKF_VALUE_MEASURE,
     .follows_orbit = TRUE,
     .period = {0.99, 1, 0.05}},
    {{"height", N_("Height map")}, .value = VKF_VALUE_SMOOTH_COUNT, .is_data = TRUE, .period = {0.98, 1, 1}},
    {{NULL, NULL}},
};
