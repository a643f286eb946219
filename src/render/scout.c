#include "render/scout.h"

#include "fractal/abi.h"

#include <complex.h>
#include <math.h>

enum { SCOUTS = 48, LEAST_STEPS = 500, MOST_STEPS = 1 << 20 };

typedef struct {
  guint steps;
  gboolean escaped;
  double slope;  /* |dz_n/dz_0| */
  double growth; /* the sum of 1/slope: what the roundings of all steps amount to, traced back to the start */
} Scout;

static double complex fold(double complex z, unsigned re, unsigned im) {
  return (re ? fabs(creal(z)) : creal(z)) + I * (im ? fabs(cimag(z)) : cimag(z));
}

static double complex julia_c(const VkfScene *scene) {
  return g_ascii_strtod(scene->julia_re, NULL) + I * g_ascii_strtod(scene->julia_im, NULL);
}

static Scout follow(const VkfScene *scene, double complex z, guint most_steps) {
  const double settled = 0x1p-128, scattered = 0x1p200;
  unsigned folds = vkf_scene_formula(scene)->folds;
  double complex c = julia_c(scene);
  Scout self = {.slope = 1, .growth = 1};
  for (; self.steps < most_steps && !self.escaped && self.slope > settled; self.steps++) {
    z = fold(z, folds & VKF_FOLD_X, folds & VKF_FOLD_Y);
    z = folds & VKF_FOLD_CONJUGATE ? conj(z) : z;
    double complex raised = z;
    for (int k = 2; k < scene->power; k++)
      raised *= z;
    self.slope = fmin(self.slope * scene->power * sqrt(creal(raised * conj(raised))), scattered);
    self.growth += 1 / fmax(self.slope, settled * settled);
    z = fold(raised * z, folds & VKF_FOLD_REAL, folds & VKF_FOLD_IMAGINARY) + c;
    self.escaped = creal(z * conj(z)) > scene->bailout * scene->bailout;
  }
  return self;
}

/* An orbit that stays is right unless rounding lets it out. If it dwells n steps on the way to its cycle, or
 * in a gap, that takes an error of about 1/n^2 a step. */
static double bits_for(Scout scout, double pixel_bits) {
  const double margin = 4, undecided_growth = 12;
  if (scout.escaped || scout.slope >= 1)
    return pixel_bits + log2(scout.growth);
  double dwelling = fmin(scout.growth * scout.slope, scout.steps);
  return fmax(pixel_bits + (scout.steps >= LEAST_STEPS ? fmin(log2(scout.growth), undecided_growth) : 0),
              2 * log2(fmax(dwelling, 1)) + margin);
}

double vkf_scout_bits(const VkfScene *scene, double pixel_bits) {
  /* The critical orbit passes every gap, even one that too few of the scouts find. It has no pixel to
   * resolve, but its count must be right. */
  const double count_bits = 11;
  guint limit = MIN((guint)scene->iterations, MOST_STEPS), spent = 0;
  Scout critical = follow(scene, julia_c(scene), limit);
  double worst = critical.escaped && critical.steps > LEAST_STEPS ? bits_for(critical, count_bits) : 0;
  for (int i = 0; i < SCOUTS; i++) {
    VkfPlace place = {fmod(0.3 + i * 0.7549, 1) - 0.5, fmod(0.4 + i * 0.5698, 1) - 0.5};
    g_auto(VkfPoint) point;
    vkf_view_point(scene, place, DBL_MANT_DIG, &point);
    Scout scout = follow(scene, mpfr_get_d(point.re, MPFR_RNDN) + I * mpfr_get_d(point.im, MPFR_RNDN),
                         spent < MOST_STEPS / 4 ? limit : MIN(limit, LEAST_STEPS));
    spent += scout.steps;
    worst = fmax(worst, bits_for(scout, pixel_bits));
  }
  return worst;
}

guint vkf_scout_lingering(const VkfScene *scene) {
  Scout critical = follow(scene, julia_c(scene), MOST_STEPS);
  return critical.escaped ? critical.steps : 0;
}
