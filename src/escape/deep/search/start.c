#include "escape/deep/search/start.h"

#include "escape/deep/general/critical.h"
#include "escape/scene/compile.h"
#include "formula/tokens.h"

enum { BITS = 128, TRIAL_STEPS = 4 };

/* Two pixels of no special kind. */
static const char *const pixels[][2] = {{"0.3137", "0.2718"}, {"-0.5772", "0.4142"}};

/* Whether the first steps from `start` tell the two pixels apart without stopping at once. */
static gboolean draws(VkfFormulaStep steps[2], mpc_srcptr start) {
  gboolean holds = FALSE;
  for (int i = 0; i < 2; i++) {
    vkf_formula_step_place(&steps[i], 0, start);
    for (int n = 0; n < TRIAL_STEPS; n++) {
      vkf_formula_step_look(&steps[i]);
      holds |= n == 0 && steps[i].bounds.next.size.e < 64;
      vkf_formula_step_advance(&steps[i]);
    }
  }
  /* A formula's own test may look at any variable. */
  const VkfProgram *program = steps->program;
  for (int i = 0; holds && i < (program->has_own_test ? program->variables : 1); i++)
    if (vkf_distance(vkf_formula_step_variable(&steps[0], i), vkf_formula_step_variable(&steps[1], i)).e >
        -BITS / 2)
      return TRUE;
  return FALSE;
}

static char *format_part(double value) {
  for (int over = 1; over <= 6; over++) {
    double times = value * over / G_PI;
    if (fabs(fabs(times) - 1) < 1e-12)
      return over == 1 ? g_strdup(times < 0 ? "-pi" : "pi")
                       : g_strdup_printf("%spi/%d", times < 0 ? "-" : "", over);
  }
  return vkf_double_format(fabs(value) < 1e-12 ? 0 : vkf_round_to_digits(value, 14));
}

static char *format_start(VkfWideComplex point) {
  g_autofree char *re = format_part(point.re * vkf_two_to(point.e));
  g_autofree char *im = format_part(point.im * vkf_two_to(point.e));
  return g_str_equal(im, "0") ? g_strdup_printf("z = %s", re) : g_strdup_printf("z = (%s, %s)", re, im);
}

/* A critical point that draws and is the same for every pixel; failing that, the pixel. */
static char *find_start(VkfFormulaStep steps[2]) {
  g_autoptr(GArray) found = vkf_critical_search(&steps[0], 0, vkf_wide_complex(0.01, 0.001, 0));
  char *statement = NULL;
  mpc_t start;
  mpc_init2(start, BITS);
  for (guint i = 0; i < found->len && !statement; i++) {
    VkfWideComplex point = g_array_index(found, VkfWideComplex, i), other = point;
    vkf_complex_set_wide(start, point);
    if (vkf_critical_find(&steps[1], 0, &other) && vkf_critical_same(point, other) && draws(steps, start))
      statement = format_start(point);
  }
  mpc_clear(start);
  return statement ? statement : g_strdup("z = pixel");
}

char *vkf_code_with_better_start(const VkfScene *scene, char **start) {
  *start = NULL;
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  if (vkf_scene_formula(scene)->code || scene->julia || !program->z_lives)
    return NULL;
  VkfFormulaStep steps[2];
  for (int i = 0; i < 2; i++) {
    g_auto(VkfPoint) pixel;
    vkf_point_init(&pixel, pixels[i][0], pixels[i][1], BITS);
    vkf_formula_step_init(&steps[i], program, &pixel, BITS);
  }
  gboolean is_fixed = vkf_program_node(program, program->usual_start)->pace == VKF_PER_PICTURE;
  gboolean has_c = vkf_code_mentions(scene->code, "c") || vkf_code_mentions(scene->code, "pixel");
  *start = !is_fixed || draws(steps, NULL) ? NULL : has_c ? find_start(steps) : g_strdup("z = pixel");
  vkf_formula_step_clear(&steps[0]);
  vkf_formula_step_clear(&steps[1]);
  int colon = vkf_code_colon(scene->code);
  return !*start     ? NULL
         : colon < 0 ? g_strdup_printf("%s: %s", *start, scene->code)
                     : g_strdup_printf("%.*s, %s%s", colon, scene->code, *start, scene->code + colon);
}
