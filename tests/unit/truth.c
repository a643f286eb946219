/* The tests' own statement of docs/settings.md's mathematics. */
#include "support.h"

#include <complex.h>
#include <mpfr.h>

static double complex turned(double complex z, double degrees) {
  return z * cexp(I * degrees * G_PI / 180);
}

/* In view heights. */
static double complex offset_of(const VkfScene *scene, VkfSize size, double x, double y) {
  double u = x - size.width / 2.0, v = (size.height / 2.0 - y) * (scene->flip ? -1 : 1);
  if (!isnan(scene->aspect))
    u *= scene->aspect * size.height / size.width;
  double complex z = turned(u + I * v, -scene->stretch_angle);
  z = creal(z) * scene->stretch + I * cimag(z) / scene->stretch;
  return turned(z, scene->stretch_angle + scene->rotation) / size.height;
}

static double visited(const VkfScene *scene, double measure, double complex z) {
  if (is_colored(scene, "stripes"))
    return 0.99 * measure + 0.01 * sin(scene->stripes * carg(z));
  double distances[] = {[VKF_TRAP_POINT] = cabs(z),
                        [VKF_TRAP_CROSS] = fmin(fabs(creal(z)), fabs(cimag(z))) + 0.01 * cabs(z) * cabs(z),
                        [VKF_TRAP_RING] = fabs(cabs(z) - 1)};
  return fmin(1.015 * measure, fmin(distances[scene->trap], 4));
}

typedef struct {
  mpfr_t x, y, cx, cy, px, py, t;
} Numbers;

#define IS_ONE_OF(name, ...) g_strv_contains((const char *[]){__VA_ARGS__, NULL}, name)

static void step(const VkfScene *scene, Numbers *n) {
  const char *formula = vkf_scene_formula(scene)->choice.name;
  if (IS_ONE_OF(formula, "burning-ship", "perpendicular-mandelbrot", "perpendicular-celtic"))
    mpfr_abs(n->x, n->x, MPFR_RNDN);
  if (IS_ONE_OF(formula, "burning-ship", "perpendicular-burning-ship", "perpendicular-buffalo"))
    mpfr_abs(n->y, n->y, MPFR_RNDN);
  if (g_str_has_prefix(formula, "tricorn") || g_str_has_prefix(formula, "perpendicular"))
    mpfr_neg(n->y, n->y, MPFR_RNDN);
  mpfr_set(n->px, n->x, MPFR_RNDN);
  mpfr_set(n->py, n->y, MPFR_RNDN);
  for (int k = 1; k < scene->power; k++) {
    mpfr_fmms(n->t, n->px, n->x, n->py, n->y, MPFR_RNDN);
    mpfr_fmma(n->py, n->px, n->y, n->py, n->x, MPFR_RNDN);
    mpfr_swap(n->px, n->t);
  }
  if (g_str_has_suffix(formula, "celtic") || g_str_has_suffix(formula, "buffalo"))
    mpfr_abs(n->px, n->px, MPFR_RNDN);
  if (g_str_equal(formula, "buffalo"))
    mpfr_abs(n->py, n->py, MPFR_RNDN);
  mpfr_add(n->x, n->px, n->cx, MPFR_RNDN);
  mpfr_add(n->y, n->py, n->cy, MPFR_RNDN);
}

static void place(mpfr_ptr out, const char *center, const char *zoom, double offset) {
  MPFR_DECL_INIT(scratch, 128);
  mpfr_set_str(scratch, zoom, 10, MPFR_RNDN);
  mpfr_d_div(scratch, 4 * offset, scratch, MPFR_RNDN);
  mpfr_set_str(out, center, 10, MPFR_RNDN);
  mpfr_add(out, out, scratch, MPFR_RNDN);
}

void true_point(const VkfScene *scene, VkfSize size, double x, double y, mpfr_ptr re, mpfr_ptr im) {
  double complex offset = offset_of(scene, size, x, y);
  place(re, scene->re, scene->zoom, creal(offset));
  place(im, scene->im, scene->zoom, cimag(offset));
}

Truth true_orbit(const VkfScene *scene, VkfSize size, double x, double y) {
  MPFR_DECL_INIT(zoom, 32);
  mpfr_set_str(zoom, scene->zoom, 10, MPFR_RNDN);
  Numbers n;
  mpfr_inits2(MAX(mpfr_get_exp(zoom), 0) * (scene->julia ? scene->power : 1) + 160, n.x, n.y, n.cx, n.cy,
              n.px, n.py, n.t, NULL);
  true_point(scene, size, x, y, scene->julia ? n.x : n.cx, scene->julia ? n.y : n.cy);
  mpfr_set_str(scene->julia ? n.cx : n.x, scene->julia ? scene->julia_re : "0", 10, MPFR_RNDN);
  mpfr_set_str(scene->julia ? n.cy : n.y, scene->julia ? scene->julia_im : "0", 10, MPFR_RNDN);

  gboolean measures = is_colored(scene, "stripes") || is_colored(scene, "trap");
  Truth truth = {.measure = is_colored(scene, "trap") ? 4 : 0};
  double complex z = mpfr_get_d(n.x, MPFR_RNDN) + I * mpfr_get_d(n.y, MPFR_RNDN);
  for (guint32 count = 1; !truth.count && count <= (guint32)scene->iterations; count++) {
    if (measures && (count > 1 || scene->julia))
      truth.measure = visited(scene, truth.measure, z);
    step(scene, &n);
    z = mpfr_get_d(n.x, MPFR_RNDN) + I * mpfr_get_d(n.y, MPFR_RNDN);
    if (cabs(z) < 0.99 * scene->bailout)
      continue;
    mpfr_fmma(n.t, n.x, n.x, n.y, n.y, MPFR_RNDD);
    truth.count = mpfr_cmp_d(n.t, scene->bailout * scene->bailout) >= 0 ? count : 0;
  }
  truth.log_radius = log(cabs(z));
  double fraction = fmax(1 - log(truth.log_radius / log(scene->bailout)) / log(scene->power), 0);
  truth.measure += fraction * (visited(scene, truth.measure, z) - truth.measure);
  truth.measure = is_colored(scene, "trap") ? sqrt(truth.measure) : truth.measure;
  mpfr_clears(n.x, n.y, n.cx, n.cy, n.px, n.py, n.t, NULL);
  return truth;
}

Score score_counts_by(const VkfScene *scene, VkfSize size, const guint32 *counts, int samples,
                      Counter counter, const void *data) {
  const int nudges = 8;
  Score score = {0, 0};
  for (int i = 0; i < samples; i++) {
    int x = (int)(fmod(0.1 + i * 0.7548776662, 1) * size.width),
        y = (int)(fmod(0.2 + i * 0.569840291, 1) * size.height);
    guint32 exact = counter(scene, size, x + 0.5, y + 0.5, data), rendered = counts[y * size.width + x];
    /* A pixel that agrees is taken for stable, which spares its neighbors' orbits. */
    gboolean is_stable = TRUE;
    for (int k = 0; exact != rendered && is_stable && k < nudges; k++) {
      double complex nudge = turned(1.0 / 32, 360.0 * k / nudges);
      is_stable = counter(scene, size, x + 0.5 + creal(nudge), y + 0.5 + cimag(nudge), data) == exact;
    }
    score.stable += is_stable != FALSE;
    score.wrong += is_stable && exact != rendered;
    if (is_stable && exact != rendered && score.wrong <= 3)
      print_message("pixel %d,%d is %u, not %u\n", x, y, rendered, exact);
  }
  return score;
}

static guint32 folded_count(const VkfScene *scene, VkfSize size, double x, double y,
                            G_GNUC_UNUSED const void *data) {
  return true_orbit(scene, size, x, y).count;
}

Score score_counts(const VkfScene *scene, VkfSize size, const guint32 *counts, int samples) {
  return score_counts_by(scene, size, counts, samples, folded_count, NULL);
}
