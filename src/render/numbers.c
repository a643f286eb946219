#include "render/numbers.h"

#include "deep/stepper.h"

/* A pixel must span this many rounding errors. At 32, up to 0.5% of the stable pixels are wrong. */
#define ERRORS_A_PIXEL 100

const char *vkf_numbers_name(VkfNumbers numbers) {
  static const char *const names[] = {"fp32", "fp64", "perturbation"};
  return names[numbers];
}

double vkf_log2_pixel(const VkfScene *scene, VkfSize size) {
  VkfPlace pitch = vkf_view_pixel_pitch(scene, size);
  /* A pixel that is a mere sliver is not meant to differ from its neighbors on that side. */
  double side = fmax(fmin(pitch.u, fabs(pitch.v)), fmax(pitch.u, fabs(pitch.v)) / 4096);
  return vkf_view_log2_height(scene) + log2(side) - fabs(log2(scene->stretch));
}

/* By how many bits one orbit's rounding errors grow when traced back to its start. */
static double log2_error_growth_at(const VkfScene *scene, VkfPlace place) {
  const int most_steps = 500, escaping = 16, settled = -64, undecided_growth = 12;
  g_auto(VkfPoint) point;
  vkf_view_point(scene, place, 127, &point);
  g_auto(VkfStepper) stepper;
  vkf_stepper_init(&stepper, vkf_scene_rule(scene), 127);
  vkf_stepper_start(&stepper, scene, &point);
  VkfWide slope = {1, 0}, growth = {1, 0};
  for (int n = 0; n < most_steps; n++) {
    VkfWideMatrix derivative = vkf_rule_derivative(stepper.rule, vkf_wide_point(&stepper.z));
    slope = vkf_wide_multiply(slope, vkf_wide_matrix_size(derivative));
    growth = vkf_wide_add(growth, vkf_wide_reciprocal(slope));
    vkf_stepper_step(&stepper);
    if (slope.e > escaping)
      return vkf_wide_log2(growth);
    if (slope.e < settled * scene->power)
      return 0;
  }
  return fmin(vkf_wide_log2(growth), undecided_growth);
}

/* With c fixed, nothing keeps neighboring orbits apart when they pass close to 0. */
static double log2_error_growth(const VkfScene *scene) {
  double worst = 0;
  for (int i = 0; scene->julia && i < 16; i++) {
    VkfPlace place = {fmod(0.3 + i * 0.7549, 1) - 0.5, fmod(0.4 + i * 0.5698, 1) - 0.5};
    worst = fmax(worst, log2_error_growth_at(scene, place));
  }
  return worst;
}

static double bits_needed(const VkfScene *scene, VkfSize size) {
  double magnitude = fmax(fabs(g_ascii_strtod(scene->re, NULL)), fabs(g_ascii_strtod(scene->im, NULL)));
  return log2(fmax(magnitude, 0.5) * ERRORS_A_PIXEL) - vkf_log2_pixel(scene, size);
}

gboolean vkf_check_depth(const VkfScene *scene, VkfSize size, VkfDoubles doubles, GError **error) {
  /* With nothing better to turn to, a format is used to the very edge of a right picture. */
  double excess =
      bits_needed(scene, size) - log2(ERRORS_A_PIXEL / 32.0) - (doubles ? DBL_MANT_DIG : FLT_MANT_DIG);
  if (vkf_scene_formula(scene)->perturbs || excess <= 0)
    return TRUE;
  g_autofree char *shown = vkf_excerpt(scene->zoom);
  g_autofree char *deepest =
      vkf_double_format(vkf_round_to_digits(0.95 * exp2(2 - vkf_view_log2_height(scene) - excess), 2));
  return vkf_fail(error, VKF_ERROR_INPUT,
                  _("zoom=%s: %s has no deep zoom, and with this device's %s it reaches zoom %s at %dx%d"),
                  shown, vkf_scene_formula(scene)->choice.name, doubles ? "fp64" : "fp32", deepest,
                  size.width, size.height);
}

VkfNumbers vkf_choose_numbers(const VkfScene *scene, VkfSize size, VkfDoubles doubles) {
  double bits = bits_needed(scene, size);
  /* How these formulas amplify rounding is not measured, so they get a wide margin instead. */
  if (!vkf_scene_formula(scene)->perturbs)
    return doubles && bits + 8 > FLT_MANT_DIG ? VKF_NUMBERS_FP64 : VKF_NUMBERS_FP32;
  if (bits <= DBL_MANT_DIG)
    bits += log2_error_growth(scene);
  if (bits <= FLT_MANT_DIG)
    return VKF_NUMBERS_FP32;
  /* Deep enough for skips to be long, and with many steps to skip, perturbation beats even fast doubles. */
  gboolean skips_pay = bits > 42 && scene->iterations > 16384;
  return doubles == VKF_DOUBLES_FAST && bits <= DBL_MANT_DIG && !skips_pay ? VKF_NUMBERS_FP64
                                                                           : VKF_NUMBERS_PERTURBED;
}
