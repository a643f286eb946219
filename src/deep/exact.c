#include "deep/exact.h"

#include "deep/stepper.h"
#include "formula/other-steps.h"

static gboolean has_escaped(VkfStepper *stepper, double bailout) {
  double roughly = hypot(mpfr_get_d(stepper->z.re, MPFR_RNDN), mpfr_get_d(stepper->z.im, MPFR_RNDN));
  if (fabs(roughly - bailout) > 1e-6)
    return roughly > bailout;
  mpfr_hypot(stepper->sum, stepper->z.re, stepper->z.im, MPFR_RNDD);
  return mpfr_cmp_d(stepper->sum, bailout) >= 0;
}

/* These formulas go no deeper than fp64, so long double is as good as exact. */
static guint32 count_other(const VkfScene *scene, const VkfStepper *start, GCancellable *cancel) {
  const VkfFormula *formula = vkf_scene_formula(scene);
  real2 z = PAIR(mpfr_get_ld(start->z.re, MPFR_RNDN), mpfr_get_ld(start->z.im, MPFR_RNDN));
  real2 c = PAIR(mpfr_get_ld(start->c.re, MPFR_RNDN), mpfr_get_ld(start->c.im, MPFR_RNDN));
  if (!scene->julia)
    z = formula->lacks_c ? c : formula->start;
  VkfPair state = {formula->needs & VKF_NEEDS_ROOTS ? 0 : z,
                   formula->needs & VKF_NEEDS_PIXEL_IN_MEMORY ? z : 0};
  for (guint32 n = 1; n <= (guint32)scene->iterations && !g_cancellable_is_cancelled(cancel); n++) {
    state = other_step((int)formula->kernel_case, state.z, state.w, c,
                       PAIR(scene->phoenix_re, scene->phoenix_im), scene->power);
    if (norm_of(state.z) >= scene->bailout * scene->bailout)
      return n;
  }
  return 0;
}

guint32 vkf_exact_count(const VkfScene *scene, VkfSize size, double x, double y, GCancellable *cancel) {
  mpfr_prec_t bits = vkf_view_bits(scene) * (scene->julia ? scene->power : 1);
  g_auto(VkfPoint) point;
  vkf_view_point(scene, vkf_view_place(scene, size, x, y), bits, &point);
  g_auto(VkfStepper) stepper;
  vkf_stepper_init(&stepper, vkf_scene_rule(scene), bits);
  vkf_stepper_start(&stepper, scene, &point);
  if (!vkf_scene_formula(scene)->is_folded_power)
    return count_other(scene, &stepper, cancel);
  for (guint32 n = 1; n <= (guint32)scene->iterations && !g_cancellable_is_cancelled(cancel); n++) {
    vkf_stepper_step(&stepper);
    if (has_escaped(&stepper, scene->bailout))
      return n;
  }
  return 0;
}

gboolean vkf_exact_is_stable(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                             GCancellable *cancel) {
  static const double nudges[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  for (size_t i = 0; i < G_N_ELEMENTS(nudges); i++)
    if (vkf_exact_count(scene, size, x + 0.5 + nudges[i][0] / 32, y + 0.5 + nudges[i][1] / 32, cancel) !=
        count)
      return FALSE;
  return TRUE;
}
