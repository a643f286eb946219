/* Other programs' files. Views are compared with each program's own rule for where a pixel lies. */
#include "image/gradient.h"
#include "io/load.h"
#include "scene/view.h"
#include "support.h"

#include <complex.h>

static char *sample(const char *name) {
  g_autofree char *path = g_build_filename(TEST_DATA, "import", name, NULL);
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

/* `warning` is NULL if there must be none. */
static VkfScene *read_as(const char *name, const char *text, const char *warning) {
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(VkfScene) base = scene_from("zoom=77");
  GError *error = NULL;
  VkfScene *scene = vkf_scene_load_text(name, text, base, &(VkfLoader){.warnings = warnings}, &error);
  assert_ok(error);
  assert_int_equal(warnings->len, warning != NULL);
  assert_true(!warning || strstr(warnings->pdata[0], warning));
  return scene;
}

static VkfScene *read_sample(const char *name, const char *more) {
  g_autofree char *text = sample(name);
  g_autofree char *whole = g_strconcat(text, more, NULL);
  return read_as(name, whole, NULL);
}

static void assert_has(const VkfScene *scene, const char *words) {
  g_autofree char *settings = vkf_scene_to_string(scene);
  if (!strstr(settings, words))
    fail_msg("no \"%s\" in %s", words, settings);
}

/* Where the point 0.3 view heights to the right and 0.2 down lies, in view heights from the center. */
static void assert_offset(const VkfScene *scene, double complex expected) {
  VkfPlace place = vkf_view_place(scene, (VkfSize){100, 100}, 80, 70);
  VkfMatrix m = vkf_view_shape(scene);
  assert_near(cabs(m.xx * place.u + m.xy * place.v + I * (m.yx * place.u + m.yy * place.v) - expected), 0,
              1e-12);
}

static double complex turn(double degrees) {
  return cexp(I * degrees * G_PI / 180);
}

static double complex skew(double complex z, double degrees, double factor) {
  z /= turn(degrees);
  return (creal(z) * factor + I * cimag(z) / factor) * turn(degrees);
}

static void fractal_explorer(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = read_sample("Little_Spider", "");
  assert_has(scene, "formula=spider power=2 julia=true julia-re=0.184 julia-im=-0.2 ");
  assert_has(scene, "re=0.125 im=0.125 zoom=8 ");
  assert_has(scene, "aspect=1.5 iterations=64 bailout=2 ");
  assert_offset(scene, -0.3 * 1.5 + 0.2 * I);
  /* Entry 255: 127.5 * 255/128; trunc(64.25) (1 + cos(127 pi/128)); and 255 - 127 (1 + sin(127 pi/128)). */
  assert_has(scene, "interior=#fe007d");

  const char *start = "Fractal Explorer Plug-In Version 2\n";
  const char *cases[][3] = {{"<EOF>", NULL, "re=0 im=0 zoom=1.3333333333333333 rotation=0 flip=true"},
                            {"iter: 9\n# the end", "no <EOF>", "iterations=9 "},
                            {"xmin: 1\nxmax: 1\n<EOF>", "no length", "re=1 "},
                            {"colormode: 1\n<EOF>", "active gradient", "gradient-stops='0:#070b24 "}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strconcat(start, cases[i][0], NULL);
    g_autoptr(VkfScene) other = read_as("x", text, cases[i][1]);
    assert_has(other, cases[i][2]);
  }
}

static void kalles_fraktaler(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = read_sample("ship.kfr", "");
  assert_has(scene, "formula=perpendicular-burning-ship ");
  assert_has(scene,
             "re=-1.76200000000000000000000000000000000000000000000000000001 im=-0.028 zoom=4.00e001 ");
  assert_has(scene, "'0:#0000ff 0.25:#00ff00 0.5:#ff0000 0.75:#1e140a' color-start=0 color-lead=none "
                    "period=512 transfer=linear cycles=1 "
                    "offset=0.25 reverse=false interior=#030201");
  assert_offset(scene, skew((0.3 + 0.2 * I) * turn(30), 50, 2));
  g_autoptr(VkfScene) up = read_sample("ship.kfr", "ImagPointsUp: 1");
  assert_offset(up, conj(skew((0.3 + 0.2 * I) * turn(30), 50, 2)));

  g_autoptr(VkfScene) palette = read_sample("warm.kfp", "");
  assert_has(palette, "zoom=77 ");
  assert_has(palette, "'0:#ff0000 0.5:#0000ff' color-start=1 color-lead=none period=1 transfer=log");
  assert_near(palette->cycles, log(2) / 2048, 1e-15);
  vkf_scene_free(read_as("a.kfr", "Re: 0\nSlopes: 1", "Slopes is left out"));
  vkf_scene_free(read_as("a.kfr", "Re: 0\nRotate: 1.5", "old Rotate"));
}

static void the_cubic_mandelbar_is_the_negative_of_ours(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene =
      read_as("a.kfr", "Re: 0.3\nIm: 0.1\nZoom: 2\nIterations: 30\nFractalType: 4\nPower: 3", NULL);
  for (int k = 0; k < 200; k++) {
    double x = k * 37 % 100 + 0.5, y = k * 13 % 97 + 0.5;
    double complex c = 0.3 + 0.1 * I + (x - 50 + I * (y - 50)) / 50, z = 0;
    guint32 n = 0;
    for (; n <= 30 && cabs(z) < 10000; n++)
      z = c - conj(z * z * z);
    assert_int_equal(true_orbit(scene, (VkfSize){100, 100}, x, y).count, n > 30 ? 0 : n);
  }
}

static void fraktaler_3(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) scene = read_sample("spiral.f3.toml", "");
  assert_has(scene, "formula=perpendicular-mandelbrot ");
  assert_has(scene, "re=-0.743643887037158704752191506114774 ");
  assert_has(scene, "iterations=20000 bailout=625 ");
  assert_offset(scene, skew(0.3 + 0.2 * I, 40, 2) * turn(-15));

  static const char *const formulas[][2] = {
      {"", "mandelbrot power=2"},
      {"power = 5\nabs_x = true\nabs_y = true", "burning-ship power=5"},
      {"neg_x = true", "tricorn power=2"},
      {"neg_x = true\nneg_y = true\npower = 4", "mandelbrot power=4"},
      {"opcodes = 'sqr absx absy add'", "buffalo power=2"},
      {"opcodes = 'store sqr mul absx add'", "celtic power=3"},
      {"opcodes = 'sqr mul sqr add'", "mandelbrot power=6"},
      {"opcodes = 'absy negy sqr absx add'", "perpendicular-buffalo power=2"},
      {"opcodes = 'negy absx absy sqr add'", "burning-ship power=2"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
    g_autofree char *text = g_strconcat("[[formula]]\n", formulas[i][0], NULL);
    g_autoptr(VkfScene) other = read_as("a.toml", text, NULL);
    assert_has(other, formulas[i][1]);
  }
  vkf_scene_free(read_as("a.toml", "location.zoom = '2'\ncolour.shader = '''\nvec3 x;'''", "shader"));
}

static void palettes(G_GNUC_UNUSED void **state) {
  g_autoptr(VkfScene) map = read_sample("four.map", "");
  assert_has(map, "gradient=four.map gradient-stops='0:#000000 0.25:#ff8000 0.5:#0000ff 0.75:#ffffff'");
  g_autoptr(VkfScene) ggr = read_sample("curves.ggr", "");
  g_autoptr(VkfGradient) gradient = vkf_gradient_parse(ggr->gradient_stops, NULL);
  assert_near(vkf_gradient_at(gradient, 0.125).rgba[0], 0.5, 0.002);
  /* Halfway from red to blue with the hue rising is green. */
  assert_near(vkf_gradient_at(gradient, 0.75).rgba[1], 1, 0.002);
  assert_near(vkf_gradient_at(gradient, 0.75).rgba[3], 0.5, 0.002);
}

static void files_as_people_save_them(G_GNUC_UNUSED void **state) {
  static const char *const names[] = {"Little_Spider",  "ship.kfr", "warm.kfp",
                                      "spiral.f3.toml", "four.map", "curves.ggr"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *text = sample(names[i]);
    g_autoptr(VkfScene) clean = read_as(names[i], text, NULL);
    g_autoptr(GString) saved = g_string_new(g_strchomp(text));
    g_string_replace(saved, "\n", "\r\n", 0);
    g_string_prepend(saved, "\ufeff\r\n");
    g_autofree char *loud = g_ascii_strup(names[i], -1);
    g_autofree char *name = g_strconcat("\u00e9t\u00e9 ", loud, NULL);
    g_autoptr(VkfScene) scene = read_as(name, saved->str, NULL);
    g_free(scene->gradient);
    scene->gradient = g_strdup(clean->gradient);
    assert_int_equal(vkf_scene_changes(clean, scene), 0);
  }
}

static void what_cannot_be_drawn_is_refused(G_GNUC_UNUSED void **state) {
  static const char *const cases[][3] = {
      {"a.kfr", "Re: 0\nUseHybridFormula: 1", "hybrid"},
      {"a.kfr", "Re: 0\nSeedI: 0.1", "seed"},
      {"a.kfr", "FractalType: 42", "FractalType 42"},
      {"a.kfr", "FractalType: 6\nPower: 3", "FractalType 6 with Power 3"},
      {"a.kfr", "Power: 10", "Power: power=10"},
      {"a.kfr", "Re: 0\nExponentialMap: 1", "exponential map"},
      {"a.kfr", "Re: 0\nZoom: 1E", "Zoom: zoom=1E"},
      {"a.kfr", "Re: auto\n", "must be numbers"},
      {"a.kfr", "Re: 0\nColors: 1,2,3,4,", "cut short"},
      {"a.kfr", "Re: -0.75\r\nIm: 0.123", "cut short"},
      {"a.kfr", "Re: 0\nIter", "line 2"},
      {"a.kfr", "", "not a Kalles Fraktaler file"},
      {"a.kfp", "IterDiv: 1", "no Colors"},
      {"a.toml", "[[formula]]\n[[formula]]", "hybrid"},
      {"a.toml", "[[formula]]\nabs_x = true", "formula that vkfractal lacks"},
      {"a.toml", "[[formula]]\nneg_x = true\npower = 3", "formula that vkfractal lacks"},
      {"a.toml", "[[formula]]\nopcodes = 'store absx absy mul add'", "formula that vkfractal lacks"},
      {"a.toml", "[[formula]]\nopcodes = 'sqr absx sqr add'", "formula that vkfractal lacks"},
      {"a.toml", "[[formula]]\nopcodes = 'sqr rot{10} add'", "formula that vkfractal lacks"},
      {"a.toml", "[transform]\nexponential_map = true", "exponential map"},
      {"a.toml", "location.real = \"0.1", "line 1"},
      {"a.toml", "[package]\nname = 'x'", "not a Fraktaler 3 file"},
      {"a.map", "0 0 0\n1 2", "line 2"},
      {"a.map", "0 0 0\n0.5 0.5 0.5", "line 2"},
      {"a.map", "0,0,0\n1,1,1", "line 1"},
      {"a.map", "0 0 0\n300 0 0", "line 2"},
      {"a.map", "words", "needs 2 to"},
      {"a.ggr", "GIMP Gradient\n2\n0 0.2 0.5 0 0 0 1 1 1 1 1 0 0\n", "cut short"},
      {"a.ggr", "GIMP Gradient\n1\n0 0.2 1 0 0", "line 3"},
      {"a", "Fractal Explorer Plug-In Version 2\nxmin: -0.12", "cut short"},
      {"a", "Fractal Explorer Plug-In Version 2\nfractaltype: 9\n<EOF>", "fractaltype is '9'"},
      {"a", "Fractal Explorer Plug-In Version 2\niter: 1,000\n<EOF>", "iter is '1,000'"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    GError *error = NULL;
    assert_null(vkf_scene_load_text(cases[i][0], cases[i][1], NULL, &(VkfLoader){0}, &error));
    assert_refused(&error, cases[i][2]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(fractal_explorer),
      cmocka_unit_test(kalles_fraktaler),
      cmocka_unit_test(the_cubic_mandelbar_is_the_negative_of_ours),
      cmocka_unit_test(fraktaler_3),
      cmocka_unit_test(palettes),
      cmocka_unit_test(files_as_people_save_them),
      cmocka_unit_test(what_cannot_be_drawn_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
