/* What the colorings measure where a last step overflows, against orbits in MPC. */
#include "support.h"

#include "escape/render/probe.h"

#include <complex.h>
#include <mpc.h>

static const VkfSize size = {96, 60};

/* A formula whose last step outgrows floats or doubles. */
typedef struct {
  const char *settings;
  void (*base)(mpc_ptr z, mpc_srcptr c); /* the step raises this to the power, and adds c unless that is 1 */
  int power;
  double start, log2_bound;
} Steep;

static void same(G_GNUC_UNUSED mpc_ptr z, G_GNUC_UNUSED mpc_srcptr c) {
}

static void hyperbolic_sine(mpc_ptr z, G_GNUC_UNUSED mpc_srcptr c) {
  mpc_sinh(z, z, MPC_RNDNN);
}

static void c_times_sine(mpc_ptr z, mpc_srcptr c) {
  mpc_sin(z, z, MPC_RNDNN);
  mpc_mul(z, z, c, MPC_RNDNN);
}

/* With a size of at most 2^26, beyond which no coloring tells the difference. */
static double complex moderate(mpc_srcptr z, double *log2_size) {
  MPFR_DECL_INIT(part, 80);
  mpc_abs(part, z, MPFR_RNDN);
  mpfr_log2(part, part, MPFR_RNDN);
  *log2_size = mpfr_get_d(part, MPFR_RNDN);
  mpc_arg(part, z, MPFR_RNDN);
  return exp2(fmin(*log2_size, 26)) * cexp(I * mpfr_get_d(part, MPFR_RNDN));
}

typedef struct {
  guint32 count;
  double log2_size, fraction, measure;
  double complex outward;
} ExpectedSample;

/* All but the distance and the way out. */
static ExpectedSample steep_orbit(const Steep *steep, const VkfScene *scene, double x, double y) {
  mpc_t z, c;
  mpc_init2(z, 128);
  mpc_init2(c, 128);
  mpc_set_d(z, steep->start, MPC_RNDNN);
  true_point(scene, size, x, y, mpc_realref(c), mpc_imagref(c));
  ExpectedSample self = {.measure = is_colored(scene, "trap") ? 4 : 0};
  double before = 0, last_measure = 0;
  double complex pixel = moderate(c, &before), point = moderate(z, &self.log2_size);
  if (is_colored(scene, "triangle"))
    self.measure = true_visit(scene, 0, point, pixel);
  for (guint32 count = 1; !self.count && count <= (guint32)scene->iterations; count++) {
    steep->base(z, c);
    mpc_pow_ui(z, z, (unsigned long)steep->power, MPC_RNDNN);
    if (steep->power > 1)
      mpc_add(z, z, c, MPC_RNDNN);
    before = self.log2_size;
    point = moderate(z, &self.log2_size);
    last_measure = self.measure;
    self.measure = true_visit(scene, self.measure, point, pixel);
    self.count = self.log2_size >= steep->log2_bound ? count : 0;
  }
  self.fraction = vkf_formula_has_power(vkf_scene_formula(scene))
                      ? 1 - log(self.log2_size / steep->log2_bound) / log(steep->power)
                      : (asinh(6 * steep->log2_bound) - asinh(6 * before)) /
                            (asinh(6 * self.log2_size) - asinh(6 * before));
  self.measure = last_measure + self.fraction * (self.measure - last_measure);
  self.measure = is_colored(scene, "trap")    ? sqrt(self.measure)
                 : is_colored(scene, "angle") ? fmod(carg(point) / (2 * G_PI) + 1, 1)
                                              : self.measure;
  mpc_clear(z);
  mpc_clear(c);
  return self;
}

/* The distance is ln|z| over how fast that grows across the view. */
static ExpectedSample steep_reading(const Steep *steep, const VkfScene *scene, double x, double y) {
  const double h = 1e-7;
  ExpectedSample self = steep_orbit(steep, scene, x, y);
  if (!is_colored(scene, "distance"))
    return self;
  double complex growth = steep_orbit(steep, scene, x + h, y).log2_size - self.log2_size +
                          I * (steep_orbit(steep, scene, x, y - h).log2_size - self.log2_size);
  self.measure = log2(cabs(growth) / h * size.height / self.log2_size);
  self.outward = growth / cabs(growth);
  return self;
}

/* In what a picture may be off by. */
static double difference_of(const VkfScene *scene, ExpectedSample a, ExpectedSample b) {
  double gap = a.measure - b.measure;
  double of_measure = is_colored(scene, "distance") ? gap / 0.02
                      : is_colored(scene, "angle")  ? remainder(gap, 1) / 0.005
                                                    : gap / 0.002;
  return a.count != b.count
             ? INFINITY
             : fabs(of_measure) + fabs(a.fraction - b.fraction) / 0.002 + cabs(a.outward - b.outward) / 0.02;
}

static void assert_steep(VkfRenderer *renderer, const Steep *steep, const char *view, const char *coloring,
                         const char *numbers) {
  g_autoptr(VkfScene) scene = scene_from(
      "%s %s coloring=%s iterations=60 antialias=1 memory=4 transfer=linear color-start=0 period=1",
      steep->settings, view, coloring);
  g_autofree VkfSample *samples = render(renderer, (VkfRenderJob){scene, size, .pixels = VKF_PIXELS_SAMPLES});
  assert_string_equal(vkf_renderer_stats(renderer).numbers, numbers);
  /* Rounding may move a point by this much of a pixel, and a skip by more. */
  double blur = g_str_equal(numbers, "perturbation") ? 0.004 : 0.0002;
  int compared = 0, wrong = 0, huge = 0;
  for (int k = 0; k < 3000 && (compared < 40 || huge < 5); k++) {
    int x = (int)(fmod(k * 0.7548776662, 1) * size.width), y = (int)(fmod(k * 0.569840291, 1) * size.height);
    ExpectedSample truth = steep_orbit(steep, scene, x + 0.5, y + 0.5);
    gboolean is_huge = truth.log2_size > 100;
    if (!truth.count || (compared >= 40 && !is_huge))
      continue;
    truth = steep_reading(steep, scene, x + 0.5, y + 0.5);
    if (!(difference_of(scene, truth, steep_reading(steep, scene, x + 0.5 + blur, y + 0.5)) +
              difference_of(scene, truth, steep_reading(steep, scene, x + 0.5, y + 0.5 + blur)) <
          1.5))
      continue;
    VkfSample sample = samples[y * size.width + x];
    ExpectedSample found = {.count = sample.count, .fraction = sample.fraction, .measure = sample.measure};
    if (is_colored(scene, "distance"))
      found.outward = ((gint16)sample.normal + I * (gint16)(sample.normal >> 16)) / 32767.0;
    compared++;
    huge += is_huge;
    if (!(difference_of(scene, truth, found) < 1) && ++wrong <= 3)
      print_message("pixel %d,%d has %u + %g and %g, not %u + %g and %g\n", x, y, found.count, found.fraction,
                    found.measure, truth.count, truth.fraction, truth.measure);
  }
  if (compared < 40 || huge < 5 || wrong > 0)
    fail_msg("%s, %s, %s: %d of %d samples are wrong; %d had huge last steps", steep->settings, coloring,
             numbers, wrong, compared, huge);
}

static void measures_survive_steep_last_steps(void **state) {
  static const char *const colorings[] = {"distance", "stripes", "field-lines", "triangle", "angle", "trap"};
  const char *shallow = "re=0.3 im=0.2 zoom=1.5",
             *deep = "re=0.8460178026074927 im=0.2958533678301275 zoom=1e9";
  const Renderers *renderers = *state;
  const Steep both = {"code='sinh(z)^20 + c'", hyperbolic_sine, 20, .log2_bound = 8};
  for (size_t i = 0; i < G_N_ELEMENTS(colorings); i++) {
    assert_steep(renderers->no_fp64, &both, shallow, colorings[i], "fp32");
    assert_steep(renderers->any, &both, deep, colorings[i], "fp64");
    assert_steep(renderers->no_fp64, &both, deep, colorings[i], "perturbation");
  }
}

static void distances_survive_steep_last_steps(void **state) {
  const Renderers *renderers = *state;
  const Steep sine = {
      .settings = "formula=sine", .base = c_times_sine, .power = 1, .start = G_PI / 2, .log2_bound = 8};
  assert_steep(renderers->no_fp64, &sine, "re=0 im=0 zoom=0.5", "distance", "fp32");
  const Steep power = {"code='z^16 + c'", same, 16, .log2_bound = 8};
  assert_steep(renderers->no_fp64, &power, "re=1.41 im=0 zoom=20", "distance", "fp32");
  /* Here the steps before the last outgrow floats too. */
  const Steep far = {"code='z = z^2 + c, |z| < 1e120'", same, 2, .log2_bound = 60 * log2(10)};
  assert_steep(renderers->any, &far, "re=0 im=1 zoom=2", "distance", "fp64");
  assert_steep(renderers->no_fp64, &far, "re=0 im=1 zoom=2", "distance", "perturbation");
  /* The tip of the set, where c^7 = -2. */
  const Steep tuned = {"power=8 bailout=10000", same, 8, .log2_bound = log2(10000)};
  for (int zoom = 9; zoom < 12; zoom++) {
    g_autofree char *tip = g_strdup_printf("re=-1.1040895136738123 im=0 zoom=1e%d", zoom);
    assert_steep(renderers->no_fp64, &tuned, tip, "distance", "perturbation");
  }
}

int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(measures_survive_steep_last_steps),
      cmocka_unit_test(distances_survive_steep_last_steps),
  };
  cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
  return cmocka_run_group_tests(tests, open_renderers, close_renderers);
}
