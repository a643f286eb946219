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
  double complex z = turned(u + I * v, -scene->kaleidoscope_angle);
  /* From mirror to mirror, until it lies between the first two. */
  for (int i = 0; i < scene->kaleidoscope; i++) {
    z = cimag(z) < 0 ? conj(z) : z;
    z = carg(z) > G_PI / scene->kaleidoscope ? turned(conj(z), 360.0 / scene->kaleidoscope) : z;
  }
  if (scene->inversion)
    z = size.height * size.height / 4.0 / conj(z);
  z = turned(z, scene->kaleidoscope_angle - scene->stretch_angle);
  z = creal(z) * scene->stretch + I * cimag(z) / scene->stretch;
  return turned(z, scene->stretch_angle + scene->rotation) / size.height;
}

static double from_whole(double x) {
  return fabs(remainder(x, 1));
}

double true_trap_distance(const VkfScene *scene, double complex z) {
  z = turned(z - (scene->trap_re + I * scene->trap_im), -scene->trap_angle) / scene->trap_size;
  double x = fabs(creal(z)), y = fabs(cimag(z)), r = cabs(z), fading = 0.01 * r * r;
  double toward_sides = fmax(fmax(creal(turned(z, -30)), creal(turned(z, -150))), creal(turned(z, 90)));
  double distances[] = {[VKF_TRAP_POINT] = r,
                        [VKF_TRAP_CROSS] = fmin(x, y) + fading,
                        [VKF_TRAP_RING] = fabs(r - 1),
                        [VKF_TRAP_LINE] = y + fading,
                        [VKF_TRAP_SQUARE] = fabs(fmax(x, y) - 1),
                        [VKF_TRAP_TRIANGLE] = fabs(toward_sides - 0.5),
                        [VKF_TRAP_STAR] = pow(sqrt(x) + sqrt(y), 2) / 2,
                        [VKF_TRAP_FLOWER] = fabs(r - 0.7 - 0.3 * sin(5 * carg(z))),
                        [VKF_TRAP_SPIRAL] = 0.6 * r * from_whole(log2(r) - carg(z) / (2 * G_PI)) + fading,
                        [VKF_TRAP_DOTS] = hypot(from_whole(x), from_whole(y)) + fading};
  return (size_t)scene->trap < G_N_ELEMENTS(distances) ? fmin(distances[scene->trap], 4) : NAN;
}

static double triangle_term(double complex z, double complex c) {
  double longer = fmax(cabs(z - c), cabs(c)), shorter = fmin(cabs(z - c), cabs(c));
  return (cabs(z) - longer) / (shorter + 0.001);
}

double true_visit(const VkfScene *scene, double measure, double complex z, double complex c) {
  if (is_colored(scene, "trap"))
    return fmin((1 + 1.5 / scene->memory) * measure, true_trap_distance(scene, z));
  double term = is_colored(scene, "stripes")    ? sin(scene->stripes * carg(z))
                : is_colored(scene, "triangle") ? triangle_term(z, c)
                                                : sqrt(fabs(sin(scene->stripes * carg(z) / 2)));
  return measure + (term - measure) / scene->memory;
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

  gboolean measures =
      IS_ONE_OF(vkf_scene_coloring(scene)->choice.name, "stripes", "trap", "triangle", "field-lines");
  double complex c = mpfr_get_d(n.cx, MPFR_RNDN) + I * mpfr_get_d(n.cy, MPFR_RNDN);
  Truth truth = {.measure = is_colored(scene, "trap") ? 4 : 0};
  double complex z = mpfr_get_d(n.x, MPFR_RNDN) + I * mpfr_get_d(n.y, MPFR_RNDN);
  for (guint32 count = 1; !truth.count && count <= (guint32)scene->iterations; count++) {
    if (measures && (count > 1 || scene->julia || is_colored(scene, "triangle")))
      truth.measure = true_visit(scene, truth.measure, z, c);
    step(scene, &n);
    z = mpfr_get_d(n.x, MPFR_RNDN) + I * mpfr_get_d(n.y, MPFR_RNDN);
    if (cabs(z) < 0.99 * scene->bailout)
      continue;
    mpfr_fmma(n.t, n.x, n.x, n.y, n.y, MPFR_RNDD);
    truth.count = mpfr_cmp_d(n.t, scene->bailout * scene->bailout) >= 0 ? count : 0;
  }
  truth.log_radius = log(cabs(z));
  double fraction = fmax(1 - log(truth.log_radius / log(scene->bailout)) / log(scene->power), 0);
  truth.measure += measures ? fraction * (true_visit(scene, truth.measure, z, c) - truth.measure)
                            : fmod(carg(z) / (2 * G_PI) + 1, 1);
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
