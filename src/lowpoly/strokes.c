#include "lowpoly/strokes.h"

#include <math.h>

static gboolean read_numbers(const char *stroke, GArray *numbers, GError **error) {
  g_auto(GStrv) words = g_strsplit_set(stroke, " \t\r\n", -1);
  for (char **word = words; *word; word++) {
    char *end = NULL;
    double number = g_ascii_strtod(*word, &end);
    if (*end || !(fabs(number) <= 2 * VKF_STROKE_UNITS)) {
      g_autofree char *shown = vkf_excerpt(*word);
      return vkf_fail(error, VKF_ERROR_INPUT, _("'%s' is not a number from -%d to %d, written like 12.5"),
                      shown, 2 * VKF_STROKE_UNITS, 2 * VKF_STROKE_UNITS);
    }
    if (**word)
      g_array_append_val(numbers, number);
  }
  return TRUE;
}

static gboolean read_stroke(const char *stroke, GArray *dabs, GError **error) {
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
  if (!read_numbers(stroke, numbers, error))
    return FALSE;
  const double *at = (const void *)numbers->data;
  if (numbers->len > 0 && (numbers->len < 3 || numbers->len % 2 == 0 || at[0] == 0))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("expected a radius other than 0, and then x and y of each place"));
  for (guint to = 1, from = 1; to < numbers->len; from = to, to += 2)
    g_array_append_vals(
        dabs,
        &(VkfDab){
            .radius = at[0], .from_x = at[from], .from_y = at[from + 1], .to_x = at[to], .to_y = at[to + 1]},
        1);
  return dabs->len <= VKF_MAX_STROKE_PLACES ||
         vkf_fail(error, VKF_ERROR_INPUT, _("the strokes may have at most %d places"), VKF_MAX_STROKE_PLACES);
}

GArray *vkf_strokes_parse(const char *text, GError **error) {
  g_autoptr(GArray) dabs = g_array_new(FALSE, FALSE, sizeof(VkfDab));
  g_auto(GStrv) strokes = g_strsplit(text, ";", -1);
  for (int i = 0; strokes[i]; i++)
    if (!read_stroke(strokes[i], dabs, error)) {
      g_prefix_error(error, _("stroke %d: "), i + 1);
      return NULL;
    }
  return g_steal_pointer(&dabs);
}

static void append(GString *text, const char *before, double number) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  number = round(10 * CLAMP(number, -2 * VKF_STROKE_UNITS, 2 * VKF_STROKE_UNITS)) / 10;
  g_string_append_printf(text, "%s%s", before, g_ascii_formatd(digits, sizeof digits, "%g", number));
}

void vkf_strokes_begin(GString *text, double radius) {
  append(text, text->len ? "; " : "", copysign(MAX(fabs(radius), 0.1), radius));
}

void vkf_strokes_continue(GString *text, double x, double y) {
  append(text, " ", x);
  append(text, " ", y);
}
