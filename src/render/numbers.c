#include "render/numbers.h"

#include "render/scout.h"

#include <float.h>
#include <math.h>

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
  /* With c fixed, nothing keeps neighboring orbits apart where the formula is flat. */
  if (bits <= DBL_MANT_DIG && scene->julia)
    bits = vkf_scout_bits(scene, bits);
  if (bits <= FLT_MANT_DIG)
    return VKF_NUMBERS_FP32;
  /* Deep enough for skips to be long, and with many steps to skip, perturbation beats even fast doubles. */
  gboolean skips_pay = bits > 42 && scene->iterations > 16384;
  return doubles == VKF_DOUBLES_FAST && bits <= DBL_MANT_DIG && !skips_pay ? VKF_NUMBERS_FP64
                                                                           : VKF_NUMBERS_PERTURBED;
}
