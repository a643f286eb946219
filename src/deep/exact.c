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

typedef struct {
  const VkfScene *scene;
  VkfSize size;
  double x, y; /* the pixel's center */
  GCancellable *cancel;
} Pixel;

typedef struct {
  const VkfScene *scene;
  VkfStepper stepper;
  /* The other formulas go no deeper than fp64, so long double is as good as exact. */
  VkfPair other;
  real2 c;
} Orbit;

static real2 rounded(const VkfPoint *point) {
  return PAIR(mpfr_get_ld(point->re, MPFR_RNDN), mpfr_get_ld(point->im, MPFR_RNDN));
}

/* `nudge` is from the center, in pixels. */
static void orbit_init(Orbit *self, const Pixel *pixel, double complex nudge) {
  const VkfScene *scene = self->scene = pixel->scene;
  const VkfFormula *formula = vkf_scene_formula(scene);
  mpfr_prec_t bits = vkf_view_bits(scene) * (scene->julia ? scene->power : 1);
  g_auto(VkfPoint) point;
  vkf_view_point(scene, vkf_view_place(scene, pixel->size, pixel->x + creal(nudge), pixel->y + cimag(nudge)),
                 bits, &point);
  vkf_stepper_init(&self->stepper, vkf_scene_rule(scene), bits);
  vkf_stepper_start(&self->stepper, scene, &point);
  self->c = rounded(&self->stepper.c);
  real2 z = scene->julia ? rounded(&self->stepper.z) : formula->lacks_c ? self->c : formula->start;
  self->other =
      (VkfPair){formula->needs & VKF_NEEDS_ROOTS ? 0 : z, formula->needs & VKF_NEEDS_PIXEL_IN_MEMORY ? z : 0};
}

static void orbit_clear(Orbit *self) {
  vkf_stepper_clear(&self->stepper);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Orbit, orbit_clear)

/* FALSE once it has escaped. */
static gboolean orbit_step(Orbit *self) {
  const VkfScene *scene = self->scene;
  if (vkf_scene_formula(scene)->is_folded_power) {
    vkf_stepper_step(&self->stepper);
    return !has_escaped(&self->stepper, scene->bailout);
  }
  self->other = other_step((int)vkf_scene_formula(scene)->kernel_case, self->other.z, self->other.w, self->c,
                           PAIR(scene->phoenix_re, scene->phoenix_im), scene->power);
  return norm_of(self->other.z) < scene->bailout * scene->bailout;
}

static real2 orbit_point(const Orbit *self) {
  return vkf_scene_formula(self->scene)->is_folded_power ? rounded(&self->stepper.z) : self->other.z;
}

static gboolean goes_on(const Pixel *pixel, guint32 steps) {
  return steps < (guint32)pixel->scene->iterations && !g_cancellable_is_cancelled(pixel->cancel);
}

static guint32 count_at(const Pixel *pixel, double complex nudge) {
  g_auto(Orbit) orbit;
  orbit_init(&orbit, pixel, nudge);
  for (guint32 steps = 0; goes_on(pixel, steps); steps++)
    if (!orbit_step(&orbit))
      return steps + 1;
  return 0;
}

/* In chaos, a far smaller nudge moves the orbit just as far in the end, whatever the counts happen to be. */
static gboolean is_chaotic(const Pixel *pixel, double complex nudge) {
  const double smaller = 128, least_ratio = 16, noise = 1e-14;
  g_auto(Orbit) center;
  g_auto(Orbit) near;
  g_auto(Orbit) far;
  orbit_init(&center, pixel, 0);
  orbit_init(&near, pixel, nudge / smaller);
  orbit_init(&far, pixel, nudge);
  real near_apart = 0, far_apart = 0;
  for (guint32 steps = 0;
       goes_on(pixel, steps) && orbit_step(&center) && orbit_step(&near) && orbit_step(&far); steps++) {
    real2 z = orbit_point(&center);
    near_apart = fmaxl(near_apart, cabsl(orbit_point(&near) - z) / (1 + cabsl(z)));
    far_apart = fmaxl(far_apart, cabsl(orbit_point(&far) - z) / (1 + cabsl(z)));
  }
  return near_apart > noise && near_apart * least_ratio > far_apart;
}

VkfPixelVerdict vkf_exact_judge(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                                GCancellable *cancel) {
  const double reach = 1.0 / 32, golden_angle = 2.39996;
  const int closer_looks = 12;
  Pixel pixel = {scene, size, x + 0.5, y + 0.5, cancel};
  guint32 exact = count_at(&pixel, 0);
  const double complex sides[] = {1, I, -1, -I};
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
    if (count_at(&pixel, reach * sides[i]) != exact)
      return VKF_PIXEL_UNSTABLE;
  if (count == exact)
    return VKF_PIXEL_EXACT;
  /* Where few counts are likely, five can agree by luck. */
  for (int i = 1; i <= closer_looks; i++)
    if (count_at(&pixel, reach * exp2(-i / 2.0) * cexp(I * i * golden_angle)) != exact)
      return VKF_PIXEL_UNSTABLE;
  return is_chaotic(&pixel, reach) || is_chaotic(&pixel, I * reach) ? VKF_PIXEL_UNSTABLE : VKF_PIXEL_WRONG;
}
