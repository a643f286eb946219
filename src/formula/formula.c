#include "formula/formula.h"

/* In these a second number starts where z does. */
#define W_LIKE_Z "w = (1 - ismand)*pixel:\n"

/* The folded powers come first, and the one without code last. */
const VkfFormula vkf_formulas[] = {
    {.choice = {"mandelbrot", N_("Mandelbrot")},
     .code = "z^# + c",
     .home = {.re = -0.7, .width = 3.1, .height = 2.5}},
    {.choice = {"burning-ship", N_("Burning Ship")},
     .code = "abs(z)^# + c",
     .home = {.re = -0.42, .im = -0.52, .width = 3.6, .height = 2.7},
     .is_upside_down = TRUE},
    {.choice = {"tricorn", N_("Tricorn")},
     .code = "conj(z)^# + c",
     .home = {.re = -0.4, .width = 3.6, .height = 3.7}},
    {.choice = {"celtic", N_("Celtic")},
     .code = "absx(z^#) + c",
     .home = {.re = -0.8, .width = 3, .height = 3.7}},
    {.choice = {"buffalo", N_("Buffalo")},
     .code = "abs(z^#) + c",
     .home = {.re = -0.7, .im = -0.6, .width = 3.1, .height = 2.7}},
    {.choice = {"tricorn-celtic", N_("Tricorn Celtic")},
     .code = "absx(conj(z)^#) + c",
     .home = {.re = -0.7, .width = 3.2, .height = 3.4}},
    {.choice = {"perpendicular-mandelbrot", N_("Perpendicular Mandelbrot")},
     .code = "conj(absx(z))^# + c",
     .home = {.re = -0.6, .width = 3.2, .height = 2.8}},
    {.choice = {"perpendicular-burning-ship", N_("Perpendicular Burning Ship")},
     .code = "conj(absy(z))^# + c",
     .home = {.re = -0.5, .width = 3.4, .height = 3.2}},
    {.choice = {"perpendicular-celtic", N_("Perpendicular Celtic")},
     .code = "absx(conj(absx(z))^#) + c",
     .home = {.re = -0.7, .width = 3.2, .height = 3.4}},
    {.choice = {"perpendicular-buffalo", N_("Perpendicular Buffalo")},
     .code = "absx(conj(absy(z))^#) + c",
     .home = {.re = -0.7, .width = 3.2, .height = 3.6}},

    {.choice = {"barnsley-1", N_("Barnsley 1")},
     .code = "if (real(z) >= 0)\n  (z - 1)*c\nelse\n  (z + 1)*c\nendif",
     .home = {.width = 4.2, .height = 3.2},
     .julia_home = {.width = 5, .height = 4},
     .degree = 1},
    {.choice = {"barnsley-2", N_("Barnsley 2")},
     .code = "if (imag(z*c) >= 0)\n  (z - 1)*c\nelse\n  (z + 1)*c\nendif",
     .home = {.width = 4.2, .height = 4},
     .julia_home = {.width = 5, .height = 4},
     .degree = 1},
    {.choice = {"barnsley-3", N_("Barnsley 3")},
     .code = "if (real(z) > 0)\n  z^2 - 1\nelse\n  z^2 - 1 + c*real(z)\nendif",
     .home = {.width = 4.4, .height = 3.4},
     .degree = 2},
    {.choice = {"spider", N_("Spider")},
     .code = W_LIKE_Z "z = z^2 + w + c\nw = 0.5*w + z",
     .home = {.re = -0.45, .width = 2, .height = 1.3},
     .degree = 2},
    {.choice = {"man-o-war", N_("Man-o-War")},
     .code = W_LIKE_Z "old = z\nz = z^2 + w + c\nw = old",
     .home = {.re = -0.4, .width = 1.6, .height = 1},
     .degree = 2},
    {.choice = {"lambda", N_("Lambda")},
     .code = "z = 0.5: c*z*(1 - z)",
     .home = {.re = 1, .width = 6.4, .height = 3},
     .julia_home = {.re = 0.5, .width = 3, .height = 2.2},
     .degree = 2},
    {.choice = {"sierpinski", N_("Sierpinski")},
     .code =
         "z = pixel:\nif (imag(z) > 0.5)\n  2*z - i\nelseif (real(z) > 0.5)\n  2*z - 1\nelse\n  2*z\nendif",
     .julia_home = {.re = 0.5, .im = 0.5, .width = 1.2, .height = 1.2},
     .degree = 1,
     .lacks_c = TRUE},
    {.choice = {"newton", N_("Newton")},
     .code = "w = pixel:\nw = w - (w - (1/w)^(# - 1))/#\nz = 1/(1 - (1/w)^#) ; grows as w nears a root",
     .degree = 2,
     .lacks_c = TRUE,
     .finds_roots = TRUE},
    {.choice = {"phoenix", N_("Phoenix")},
     .code = "old = z\nz = z^2 + c + p1*w\nw = old",
     .home = {.re = -0.4, .width = 3.4, .height = 2.2},
     .degree = 2,
     .has_q = TRUE},

    {.choice = {"nova", N_("Nova")},
     .code = "z = 1:\nold = z\nz = z - (z^3 - 1)/(3*z^2) + c\n|z - old| > 1e-5",
     .home = {.re = -0.3, .width = 2.2, .height = 1.7},
     .julia_home = {.re = 0.4, .width = 4, .height = 3}},
    {.choice = {"magnet-1", N_("Magnet 1")},
     .code = "z = ((z^2 + c - 1)/(2*z + c - 2))^2\n|z| < bailout^2 && |z - 1| > 1e-6",
     .home = {.re = 1.3, .width = 5.4, .height = 4.8},
     .julia_home = {.re = -1.2, .width = 13, .height = 11}},
    {.choice = {"magnet-2", N_("Magnet 2")},
     .code = "a = c - 1, b = c - 2:\nz = ((z^3 + 3*a*z + a*b)/(3*z^2 + 3*b*z + a*b + 1))^2\n|z| < bailout^2 "
             "&& |z - "
             "1| > 1e-6",
     .home = {.re = 1.1, .width = 3.8, .height = 3.4},
     .julia_home = {.re = -1.5, .width = 22, .height = 22}},
    {.choice = {"sine", N_("Sine")},
     .code = "z = pi/2: c*sin(z)",
     .home = {.width = 9, .height = 5},
     .julia_home = {.width = 12, .height = 9},
     .is_steep = TRUE},
    {.choice = {"exponential", N_("Exponential")},
     .code = "exp(z) + c",
     .home = {.re = -0.9, .width = 8, .height = 7},
     .julia_home = {.width = 8, .height = 6},
     .is_steep = TRUE},
    {.choice = {"mcmullen", N_("McMullen")},
     .code = "z = c^(1/6): z^3 + c/z^3",
     .home = {.width = 0.6, .height = 0.64},
     .julia_home = {.width = 3, .height = 2.6}},

    {.choice = {"custom", N_("Your own")}, .home = {.width = 5, .height = 3.75}, .is_steep = TRUE},
    {{NULL, NULL}},
};

char *vkf_formula_code(const VkfFormula *self, int power) {
  return g_strdelimit(g_strdup(self->code), "#", (char)('0' + power));
}

const VkfFormula *vkf_formula_of_rule(VkfRule rule) {
  for (const VkfFormula *formula = vkf_formulas; vkf_formula_has_power(formula); formula++) {
    g_autofree char *code = vkf_formula_code(formula, 2);
    g_autoptr(VkfProgram) program = vkf_program_compile(code, NULL, NULL);
    if (program->rule.folds == rule.folds)
      return formula;
  }
  return NULL;
}
