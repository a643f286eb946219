#include "base/number.h"

#include <math.h>

static size_t take_digits(const char **at, GString *clean, gboolean allow_gaps) {
  size_t count = 0;
  for (; g_ascii_isdigit(**at) || (allow_gaps && g_ascii_isspace(**at)); (*at)++)
    if (g_ascii_isdigit(**at)) {
      g_string_append_c(clean, **at);
      count++;
    }
  return count;
}

static void take_sign(const char **at, GString *clean) {
  if (**at == '-')
    g_string_append_c(clean, '-');
  if (**at == '-' || **at == '+')
    (*at)++;
}

char *vkf_decimal_clean(const char *text, double *thousands) {
  g_autoptr(GString) typed = g_string_new(text);
  g_string_replace(typed, "\u2212", "-", 2);
  const char *at = g_strstrip(typed->str);

  g_autoptr(GString) clean = g_string_new(NULL);
  take_sign(&at, clean);
  gboolean leading_zero = *at == '0';
  size_t whole = take_digits(&at, clean, FALSE), decimals = 0;
  gboolean comma = *at == ',';
  if (comma || *at == '.') {
    at++;
    g_string_append_c(clean, '.');
    decimals = take_digits(&at, clean, TRUE);
  }
  gboolean grouped = comma && !leading_zero && whole >= 1 && whole <= 3 && decimals == 3 && !*at;
  if (*at == 'e' || *at == 'E') {
    g_string_append_c(clean, *at++);
    take_sign(&at, clean);
    if (take_digits(&at, clean, FALSE) == 0)
      return NULL;
  }
  if (*at || whole + decimals == 0)
    return NULL;
  if (thousands)
    *thousands = grouped ? 1000 * g_ascii_strtod(clean->str, NULL) : NAN;
  return g_string_free(g_steal_pointer(&clean), FALSE);
}

double vkf_decimal_log10(const char *clean) {
  MPFR_DECL_INIT(value, 64);
  mpfr_set_str(value, clean, 10, MPFR_RNDN);
  long exponent = 0;
  double mantissa = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
  return log10(fabs(mantissa)) + (mpfr_regular_p(value) ? (double)exponent * log10(2) : 0);
}

char *vkf_decimal_format(mpfr_srcptr value, size_t digits) {
  if (mpfr_zero_p(value))
    return g_strdup("0");
  mpfr_exp_t point = 0;
  g_autofree char *raw = g_malloc(digits + 8);
  mpfr_get_str(raw, &point, 10, digits, value, MPFR_RNDN);
  GString *text = g_string_new(raw + (*raw == '-'));
  while (text->str[text->len - 1] == '0')
    g_string_truncate(text, text->len - 1);

  gboolean scientific = point > 7 || point < -5;
  long whole = scientific ? 1 : point;
  for (; whole < 1; whole++)
    g_string_prepend_c(text, '0');
  while ((long)text->len < whole)
    g_string_append_c(text, '0');
  if ((long)text->len > whole)
    g_string_insert_c(text, whole, '.');
  if (scientific)
    g_string_append_printf(text, "e%ld", (long)point - 1);
  if (*raw == '-')
    g_string_prepend_c(text, '-');
  return g_string_free(text, FALSE);
}

static char *format_digits(double value, size_t digits) {
  MPFR_DECL_INIT(exact, DBL_MANT_DIG);
  mpfr_set_d(exact, value, MPFR_RNDN);
  return vkf_decimal_format(exact, digits);
}

char *vkf_double_format(double value) {
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  if (!isfinite(value))
    return g_strdup(g_ascii_dtostr(buffer, sizeof buffer, value));
  for (size_t digits = DBL_DIG;; digits++) {
    char *text = format_digits(value, digits);
    if (g_ascii_strtod(text, NULL) == value)
      return text;
    g_free(text);
  }
}

double vkf_round_to_digits(double value, int digits) {
  g_autofree char *text = format_digits(value, (size_t)digits);
  return g_ascii_strtod(text, NULL);
}

int vkf_compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
