#include "escape/scene/coloring.h"

/* The bulk of the view gets most of the first pass; the curve tames the long tail near the set. */
#define FIT_TO_COUNTS .usual_transfer = VKF_TRANSFER_LOG, .period = {0.75, 1.5, 24}
#define AVERAGE VKF_VALUE_MEASURE, .memory = {1, VKF_USUAL_MEMORY, VKF_MAX_MEMORY}, .period = {0.99, 1, 0.05}

const VkfColoring vkf_colorings[] = {
    {{"smooth", N_("Smooth count")}, .value = VKF_VALUE_SMOOTH_COUNT, FIT_TO_COUNTS},
    {{"bands", N_("Bands")}, .value = VKF_VALUE_COUNT, FIT_TO_COUNTS},
    {{"distance", N_("Distance estimate")},
     VKF_MEASURE_DISTANCE,
     VKF_VALUE_MEASURE,
     .needs_slopes = TRUE,
     .draws_filaments = TRUE,
     .period = {0.9, 1, 10}},
    {{"stripes", N_("Stripe average")}, VKF_MEASURE_STRIPES, AVERAGE, .has_stripes = TRUE},
    {{"trap", N_("Orbit trap")},
     VKF_MEASURE_TRAP,
     VKF_VALUE_MEASURE,
     .has_trap = TRUE,
     .is_lopsided = TRUE,
     .memory = {2, 2, VKF_USUAL_MEMORY},
     .period = {0.99, 1, 0.05}},
    {{"height", N_("Height map")}, .value = VKF_VALUE_SMOOTH_COUNT, .is_data = TRUE, .period = {0.98, 1, 1}},
    {{"triangle", N_("Triangle average")}, VKF_MEASURE_TRIANGLE, AVERAGE, .is_lopsided = TRUE},
    {{"angle", N_("Escape angle")}, VKF_MEASURE_ANGLE, VKF_VALUE_MEASURE, .period = {0, 0, 1}},
    {{"field-lines", N_("Field lines")},
     VKF_MEASURE_FIELD,
     VKF_VALUE_MEASURE,
     .has_stripes = TRUE,
     .memory = {0, 4, 4},
     .period = {0.99, 1, 0.05}},
    {{"steepness", N_("Steepness")},
     VKF_MEASURE_DISTANCE,
     VKF_VALUE_TWO_TO_MEASURE,
     .needs_slopes = TRUE,
     .usual_transfer = VKF_TRANSFER_LOG_LOG,
     .period = {0.5, 1, 1}},
    {{"fringe", N_("Fringe")},
     VKF_MEASURE_DISTANCE,
     VKF_VALUE_NEAR_COUNT,
     .needs_slopes = TRUE,
     FIT_TO_COUNTS},
    {{NULL, NULL}},
};

const VkfColoring vkf_picture_coloring = {{"trap", N_("Orbit trap")}, VKF_MEASURE_PICTURE,
                                          VKF_VALUE_SMOOTH_COUNT,     .needs_slopes = TRUE,
                                          .has_trap = TRUE,           FIT_TO_COUNTS};

const VkfInside vkf_insides[] = {
    [VKF_INSIDE_FLAT] = {{"flat", N_("One color")}},
    [VKF_INSIDE_DISTANCE] = {{"distance", N_("Distance to the edge")},
                             {-12, -6},
                             1.0 / 64,
                             .has_domes = TRUE},
    [VKF_INSIDE_PERIOD] = {{"period", N_("Period")}, {0, 8}, .has_domes = TRUE},
    [VKF_INSIDE_MULTIPLIER] = {{"multiplier", N_("Multiplier")}, {0, 1}, 1e-5, .has_domes = TRUE},
    [VKF_INSIDE_APPROACH] = {{"approach", N_("Closest approach")}, {-12, 0}},
    [VKF_INSIDE_APPROACH_STEP] = {{"approach-step", N_("Step of closest approach")}, {0, 8}},
    [VKF_INSIDE_TRAP] = {{"trap", N_("Orbit trap")}, {0, 1}, .has_trap = TRUE},
    {{NULL, NULL}},
};
