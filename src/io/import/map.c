/* Fractint's palettes (.map). */
#include "io/import/import.h"

#include "image/gradient.h"

enum { MOST_ROWS = 4096 };

/* Three levels, and then any comment. Real files have 256 among the levels. */
static gboolean read_row(const char *line, VkfColor *color) {
  for (int i = 0; i < 3; i++) {
    char *end = NULL;
    line += strspn(line, " \t");
    guint64 level = g_ascii_strtoull(line, &end, 10);
    if (!g_ascii_isdigit(*line) || level > 256 || ((*end == '.' || *end == ',') && g_ascii_isdigit(end[1])))
      return FALSE;
    color->rgba[i] = (double)MIN(level, 255) / 255;
    line = end;
  }
  color->rgba[3] = 1;
  return TRUE;
}

/* Lines of text may start with digits too, as in "1:" or "2nd". */
static gboolean starts_with_number(const char *line) {
  return g_ascii_isdigit(line[*line == '-']) && strspn(line, G_CSET_DIGITS "-.,;") == strcspn(line, " \t");
}

gboolean vkf_import_map(VkfImport *self, const char *text, GError **error) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(VkfGradientStop));
  for (guint at = 0; lines[at] && stops->len <= MOST_ROWS; at++) {
    VkfGradientStop stop = {0};
    if (!starts_with_number(lines[at]))
      continue;
    if (!read_row(lines[at], &stop.color)) {
      g_autofree char *shown = vkf_excerpt(lines[at]);
      return vkf_fail(error, VKF_ERROR_INPUT,
                      _("line %u: expected red, green and blue from 0 to 255, not '%s'"), at + 1, shown);
    }
    g_array_append_val(stops, stop);
  }
  if (stops->len < 2 || stops->len > MOST_ROWS)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a palette needs 2 to %d lines of red, green and blue"),
                    MOST_ROWS);
  for (guint i = 0; i < stops->len; i++)
    g_array_index(stops, VkfGradientStop, i).position = (double)i / stops->len;
  return vkf_import_gradient(self, vkf_gradient_text_from_stops((void *)stops->data, stops->len), error);
}
