/* Kalles Fraktaler's built-in formulas, by FractalType and Power. */
#include "escape/import/hybrid.h"
#include "escape/import/kf.h"
#include "escape/scene/view.h"
#include "formula/tokens.h"

enum { ANY = 0, MANDELBAR = 4, FIRST_CONVERGING = 97 };

/* Re z^n / x and Im z^n / y. */
#define RE_3 "(x^2 - 3*y^2)"
#define IM_3 "(3*x^2 - y^2)"
#define RE_5 "(x^4 - 10*x^2*y^2 + 5*y^4)"
#define IM_5 "(5*x^4 - 10*x^2*y^2 + y^4)"

/* The step, before c is added. x and y are the parts of z, p1 is the file's factor A, and # the power. A type
 * with one row has no choice of power. */
static const struct KfType {
  int type, power;
  const char *step;
} types[] = {
    {0, ANY, "z^#"},
    {1, ANY, "abs(z)^#"},
    {2, ANY, "abs(z^#)"},
    {3, ANY, "absx(z^#)"},
    {MANDELBAR, 3, "-conj(z)^3"},
    {MANDELBAR, ANY, "conj(z)^#"},
    {5, 2, "absx(conj(z)^2)"},
    {6, 2, "conj(absx(z))^2"},
    {7, 2, "conj(absy(z))^2"},
    {8, 2, "absx(conj(absx(z))^2)"},
    {9, 2, "absx(conj(absy(z))^2)"},

    {10, 3, "conj(absy(absx(z)^3))"},
    {11, 3, "absx(z)^3"},
    {12, 3, "absy(z)^3"},
    {13, 3, "absy(z^3)"},
    {14, 3, "(abs(x)*" RE_3 ", -y*abs" IM_3 ")"},
    {15, 4, "absy(z)^4"},
    {16, 4, "absx(z)^4"},
    {17, 4, "conj(absx(z))^4"},
    {18, 4, "absx(absy(z)^4)"},
    {19, 4, "absx(absx(z)^4)"},
    {20, 4, "absx(conj(absx(z))^4)"},
    {21, 4, "absy(z^4)"},
    {22, 4, "absx(conj(z)^4)"},
    {23, 4, "conj(absx(z^2))^2"},
    {24, 4, "absx(z^2)^2"},
    {25, 4, "absx(conj(absx(z^2))^2)"},
    {26, 4, "absx(absx(z^2)^2)"},
    {27, 5, "absx(z)^5"},
    {28, 5, "conj(absx(z))^5"},
    {29, 5, "absx(conj(z)^5)"},
    {30, 5, "conj(absy(absx(z)^5))"},
    {31, 5, "(abs(x)*" RE_5 ", -y*abs" IM_5 ")"},
    {32, 5, "(abs(x)*" RE_5 ", y*abs" IM_5 ")"},
    {33, 4, "z^2*abs(z)^2"},
    {34, 4, "absx(absy(z)^2)^2"},
    {35, 4, "conj(absx(absx(z)^2))^2"},
    {36, 4, "absx(absx(z)^2)^2"},
    {37, 4, "absx(absx(absy(z)^2)^2)"},
    {38, 4, "absx(conj(absx(absx(z)^2))^2)"},
    {39, 4, "absx(absx(absx(z)^2)^2)"},
    {40, 6, "z^3*abs(z)^3"},
    {41, 2, "abs(z)^2 - abs(z)"},

    {42, 3, "p1*z^2 + z^3"},
    {43, 3, "p1*z^2 - z^3"},
    {44, 3, "2*z^2 - z^3"},
    {45, 4, "p1*z^2 + z^4"},
    {46, 4, "p1*z^2 - z^4"},
    {47, 5, "p1*z^2 + z^5"},
    {48, 5, "p1*z^2 - z^5"},
    {49, 6, "p1*z^2 + z^6"},
    {50, 6, "p1*z^2 - z^6"},
    {51, 4, "z^2*abs(z^2)"},
    {52, 2, "(x^2 - y^2, 2*real(p1)*x*y + imag(p1)*x^2)"},
    {53, 2, "(x^2 + y^2, 2*real(p1)*x*y + imag(p1)*x^2)"},

    {54, 2, "z*abs(z)"},
    {55, 3, "z*abs(z)^2"},
    {56, 3, "z^2*abs(z)"},
    {57, 4, "z*abs(z)^3"},
    {58, 4, "z^2*abs(z)^2"},
    {59, 4, "z^3*abs(z)"},
    {60, 5, "z*abs(z)^4"},
    {61, 5, "z^2*abs(z)^3"},
    {62, 5, "z^3*abs(z)^2"},
    {63, 5, "z^4*abs(z)"},
    {64, 6, "z*abs(z)^5"},
    {65, 6, "z^2*abs(z)^4"},
    {66, 6, "z^3*abs(z)^3"},
    {67, 6, "z^4*abs(z)^2"},
    {68, 6, "z^5*abs(z)"},

    {69, 2, "(x^2 - y^2, 2*real(p1)*abs(x*y) + imag(p1)*x^2)"},
    {70, 2, "(x^2 + y^2, 2*real(p1)*abs(x*y) + imag(p1)*x^2)"},
    {71, 2, "z^2*exp(2*p1/z)"},
    {72, 2, "(x^2 - y^2, 2*x*y*(1 - sin(2*x*y)))"},
    {73, 2, "(x^2 - y^2, real(p1)*x*y*(imag(p1) + cos(real(p1)*x*y)))"},
    {74, ANY, "z^#*cabs(z)^real(p1)"},
    {75, 2, "(x^2 - y*abs(y), 2*x*y)"},
    {76, 3, "(-x*" RE_3 ", -y*abs" IM_3 ")"},
    {77, 2, "z^2 - y^2*(2 + 4*y)"},
    {78, 2, "(x^2 - y*abs(y), 2*x*abs(y))"},
    {79, 2, "(z + p1/z)^2"},
    {80, 4, "(z*abs(z) - z)^2"},
    {81, 4, "abs(z*abs(z) - z)^2"},
    {82, 4, "absx((z*abs(z) - z)^2)"},
    {83, 4, "abs((z*abs(z) - z)^2)"},
    {84, 3, "(abs(x*" RE_3 "), -y*abs" IM_3 ")"},
    {85, 3, "(abs(y)*" IM_3 ", -x*abs" RE_3 ")"},
    {86, 3, "(abs(y*" IM_3 "), -x*abs" RE_3 ")"},
    {87, 5, "(abs(y)*" IM_5 ", -x*abs" RE_5 ")"},
    {88, 5, "(abs(y*" IM_5 "), -x*abs" RE_5 ")"},
    {89, 5, "(abs(x*" RE_5 "), -y*abs" IM_5 ")"},
    {90, 5, "(abs(x*" RE_5 "), y*abs" IM_5 ")"},
    {91, 2, "conj(absx(z + 1.75) - 1.75)^2 - 4.8125"},
    {92, 2, "exp(z)"},
    {93, 2, "cos(z)"},
    {94, 2, "sin(z)"},
    {95, ANY, "z^#/(1 + z^(# - 1))"},
    {96, 2, "z^4/(4*(z + 1)^2) + z^2/(z + 1)"},

    /* Root finders for w^power = 1, in z = w - 1. Multiplied out, so that no terms cancel near z = 0. */
    {FIRST_CONVERGING, 3, "z^2*(2*z + 3)/(3*(z + 1)^2)"},
    {98, 2, "z^2/(2*(z + 1))"},
    {98, 3, "z^2*(2*z + 3)/(3*(z + 1)^2)"},
    {98, 4, "z^2*(3*z^2 + 8*z + 6)/(4*(z + 1)^3)"},
    {98, 5, "z^2*(4*z^3 + 15*z^2 + 20*z + 10)/(5*(z + 1)^4)"},
    {99, 2, "z^3/(3*(z + 1)^2 + 1)"},
    {99, 3, "z^3*(z + 2)/(2*(z + 1)^3 + 1)"},
    {99, 4, "z^3*(3*z^2 + 10*z + 10)/(5*(z + 1)^4 + 3)"},
    {99, 5, "z^3*(2*z^3 + 9*z^2 + 15*z + 10)/(3*(z + 1)^5 + 2)"},
    {100, 2, "-z^2/((z + 1)^2 + 1)"},
    {100, 3, "-z^2*(z + 3)/((z + 1)^3 + 2)"},
    {101, 2, "z^4/(4*(z + 1)*((z + 1)^2 + 1))"},
    {101, 3, "z^4*(4*z^3 + 18*z^2 + 24*z + 9)/(10*(z + 1)^6 + 16*(z + 1)^3 + 1)"},
    {102, 3, "z^3*(5*z^3 + 21*z^2 + 30*z + 15)/(9*(z + 1)^5)"},
};

static const struct KfType *find_type(int type, int power) {
  const struct KfType *last = NULL;
  int rows = 0;
  for (const struct KfType *row = types; row < types + G_N_ELEMENTS(types); row++) {
    if (row->type != type)
      continue;
    if (row->power == power || row->power == ANY)
      return row;
    last = row;
    rows++;
  }
  return rows == 1 ? last : NULL;
}

/* Its cubic Mandelbar is -conj(z)^3 + c, which is our tricorn turned by 45 degrees, and that is faster. */
static void turn_to_tricorn(VkfScene *scene) {
  mpfr_prec_t bits = vkf_view_bits(scene);
  g_auto(VkfPoint) theirs;
  g_auto(VkfPoint) ours;
  vkf_point_init(&theirs, scene->re, scene->im, bits);
  vkf_point_init(&ours, NULL, NULL, bits);
  mpfr_add(ours.re, theirs.re, theirs.im, MPFR_RNDN);
  mpfr_sub(ours.im, theirs.im, theirs.re, MPFR_RNDN);
  mpfr_sqrt_ui(theirs.re, 2, MPFR_RNDN);
  mpfr_div(ours.re, ours.re, theirs.re, MPFR_RNDN);
  mpfr_div(ours.im, ours.im, theirs.re, MPFR_RNDN);
  vkf_view_center_on(scene, &ours);
  scene->rotation -= 45;
}

static char *code_of(const struct KfType *row, int power, const char *start) {
  GString *code = g_string_new(start);
  gboolean converges = row->type >= FIRST_CONVERGING;
  if (vkf_code_mentions(row->step, "y"))
    g_string_append(code, "x = real(z), y = imag(z)\n");
  g_string_append_printf(code, converges ? "old = z\nz = %s + c\n|z - old| > 1e-8" : "%s + c", row->step);
  g_autofree char *digits = g_strdup_printf("%d", power);
  g_string_replace(code, "#", digits, 0);
  return g_string_free(code, FALSE);
}

VkfKfOrbits vkf_kf_read_type(VkfFields *fields, const char *start) {
  int type = vkf_fields_integer(fields, "FractalType", 0, 0, G_MAXINT),
      power = vkf_fields_integer(fields, "Power", 2, 2, VKF_HYBRID_MAX_POWER);
  const struct KfType *row = find_type(type, power);
  if (!row)
    vkf_fields_refuse(fields, _("it needs FractalType %d with Power %d, a formula that vkfractal lacks"),
                      type, power);
  if (!row || fields->error)
    return (VkfKfOrbits){power};
  power = row->power == ANY ? power : row->power;
  gboolean turns = type == MANDELBAR && power == 3 && !*start;
  if (turns)
    turn_to_tricorn(fields->scene);
  if (vkf_code_mentions(row->step, "p1"))
    vkf_kf_copy_parameter(fields, "FactorAR", "FactorAI", 1, "p1");
  g_autofree char *code = code_of(turns ? row + 1 : row, power, start);
  vkf_fields_set_formula(fields, code);
  return (VkfKfOrbits){power, type >= FIRST_CONVERGING};
}
