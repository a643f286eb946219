#include "formula/formula.h"

/* In these a second number starts where z does. */
#define W_LIKE_Z "w = (1 - ismand)*pixel:\n"

/* The folded powers come first, and the one without code last. */
const VkfFormula vkf_formulas[] = {
    {{"mandelbrot", N_("Mandelbrot")}, "z^# + c", {-0.7, 0, 3.1, 2.5}},
    {{"burning-ship", N_("Burning Ship")}, "abs(z)^# + c", {-0.42, -0.52, 3.6, 2.7}, .is_upside_down = TRUE},
    {{"tricorn", N_("Tricorn")}, "conj(z)^# + c", {-0.4, 0, 3.6, 3.7}},
    {{"celtic", N_("Celtic")}, "absx(z^#) + c", {-0.8, 0, 3, 3.7}},
    {{"buffalo", N_("Buffalo")}, "abs(z^#) + c", {-0.7, -0.6, 3.1, 2.7}},
    {{"tricorn-celtic", N_("Tricorn Celtic")}, "absx(conj(z)^#) + c", {-0.7, 0, 3.2, 3.4}},
    {{"perpendicular-mandelbrot", N_("Perpendicular Mandelbrot")},
     "conj(absx(z))^# + c",
     {-0.6, 0, 3.2, 2.8}},
    {{"perpendicular-burning-ship", N_("Perpendicular Burning Ship")},
     "conj(absy(z))^# + c",
     {-0.5, 0, 3.4, 3.2}},
    {{"perpendicular-celtic", N_("Perpendicular Celtic")}, "absx(conj(absx(z))^#) + c", {-0.7, 0, 3.2, 3.4}},
    {{"perpendicular-buffalo", N_("Perpendicular Buffalo")},
     "absx(conj(absy(z))^#) + c",
     {-0.7, 0, 3.2, 3.6}},

    {{"barnsley-1", N_("Barnsley 1")},
     "if (real(z) >= 0)\n  (z - 1)*c\nelse\n  (z + 1)*c\nendif",
     {0, 0, 4.2, 3.2},
     {0, 0, 5, 4},
     .degree = 1},
    {{"barnsley-2", N_("Barnsley 2")},
     "if (imag(z*c) >= 0)\n  (z - 1)*c\nelse\n  (z + 1)*c\nendif",
     {0, 0, 4.2, 4},
     {0, 0, 5, 4},
     .degree = 1},
    {{"barnsley-3", N_("Barnsley 3")},
     "if (real(z) > 0)\n  z^2 - 1\nelse\n  z^2 - 1 + c*real(z)\nendif",
     {0, 0, 4.4, 3.4},
     .degree = 2},
    {{"spider", N_("Spider")}, W_LIKE_Z "z = z^2 + w + c\nw = 0.5*w + z", {-0.45, 0, 2, 1.3}, .degree = 2},
    {{"man-o-war", N_("Man-o-War")},
     W_LIKE_Z "old = z\nz = z^2 + w + c\nw = old",
     {-0.4, 0, 1.6, 1},
     .degree = 2},
    {{"lambda", N_("Lambda")}, "z = 0.5: c*z*(1 - z)", {1, 0, 6.4, 3}, {0.5, 0, 3, 2.2}, .degree = 2},
    {{"sierpinski", N_("Sierpinski")},
     "z = pixel:\nif (imag(z) > 0.5)\n  2*z - i\nelseif (real(z) > 0.5)\n  2*z - 1\nelse\n  2*z\nendif",
     .julia_home = {0.5, 0.5, 1.2, 1.2},
     .degree = 1,
     .lacks_c = TRUE},
    {{"newton", N_("Newton")},
     "w = pixel:\nw = w - (w - (1/w)^(# - 1))/#\nz = 1/(1 - (1/w)^#) ; grows as w nears a root",
     .degree = 2,
     .lacks_c = TRUE,
     .finds_roots = TRUE},
    {{"phoenix", N_("Phoenix")},
     "old = z\nz = z^2 + c + p1*w\nw = old",
     {-0.4, 0, 3.4, 2.2},
     .degree = 2,
     .has_q = TRUE},

    {{"nova", N_("Nova")},
     "z = 1:\nold = z\nz = z - (z^3 - 1)/(3*z^2) + c\n|z - old| > 1e-5",
     {-0.3, 0, 2.2, 1.7},
     {0.4, 0, 4, 3}},
    {{"magnet-1", N_("Magnet 1")},
     "z = ((z^2 + c - 1)/(2*z + c - 2))^2\n|z| < bailout^2 && |z - 1| > 1e-6",
     {1.3, 0, 5.4, 4.8},
     {-1.2, 0, 13, 11}},
    {{"magnet-2", N_("Magnet 2")},
     "a = c - 1, b = c - 2:\nz = ((z^3 + 3*a*z + a*b)/(3*z^2 + 3*b*z + a*b + 1))^2\n|z| < bailout^2 && |z - "
     "1| > 1e-6",
     {1.1, 0, 3.8, 3.4},
     {-1.5, 0, 22, 22}},
    {{"sine", N_("Sine")}, "z = pi/2: c*sin(z)", {0, 0, 9, 5}, {0, 0, 12, 9}, .is_steep = TRUE},
    {{"exponential", N_("Exponential")}, "exp(z) + c", {-0.9, 0, 8, 7}, {0, 0, 8, 6}, .is_steep = TRUE},
    {{"mcmullen", N_("McMullen")}, "z = c^(1/6): z^3 + c/z^3", {0, 0, 0.6, 0.64}, {0, 0, 3, 2.6}},

    {{"custom", N_("Your own")}, NULL, {0, 0, 5, 3.75}, .is_steep = TRUE},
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
