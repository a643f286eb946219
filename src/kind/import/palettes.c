/* Palettes with one color a line: GIMP's (.gpl) and Fractint's (.map). */
#include "kind/import/import.h"

#include "image/gradient.h"

enum { MOST_PALETTE_COLORS = 4096 };

/* A level for each channel, and then any comment. */
static gboolean add_color(GArray *colors, const char *line, guint number, int channels, GError **error) {
  VkfColor color = {{[3] = 1}};
  const char *at = line;
  for (int i = 0; i < channels; i++) {
    char *end = NULL;
    at += strspn(at, " \t");
    guint64 level = g_ascii_strtoull(at, &end, 10);
    /* Real files have 256 among the levels. */
    if (!g_ascii_isdigit(*at) || level > 256 || ((*end == '.' || *end == ',') && g_ascii_isdigit(end[1]))) {
      g_autofree char *shown = vkf_excerpt(line);
      return vkf_fail(error, VKF_ERROR_INPUT,
                      channels == 3
                          ? _("line %u: expected red, green and blue from 0 to 255, not '%s'")
                          : _("line %u: expected red, green, blue and alpha from 0 to 255, not '%s'"),
                      number, shown);
    }
    color.rgba[i] = (double)MIN(level, 255) / 255;
    at = end;
  }
  g_array_append_val(colors, color);
  return TRUE;
}

static gboolean spread_evenly(VkfImport *self, const GArray *colors, GError **error) {
  if (colors->len < 2 || colors->len > MOST_PALETTE_COLORS)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a palette needs 2 to %d lines of red, green and blue"),
                    MOST_PALETTE_COLORS);
  return vkf_import_gradient(
      self, vkf_gradient_text_from_colors((void *)colors->data, colors->len, (VkfBlend){0}), error);
}

static gboolean starts_with(const char *line, const char *words) {
  return g_ascii_strncasecmp(line, words, strlen(words)) == 0;
}

gboolean vkf_import_gpl(VkfImport *self, const char *text, GError **error) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  g_autoptr(GArray) colors = g_array_new(FALSE, FALSE, sizeof(VkfColor));
  int channels = 3;
  for (guint at = 0; lines[at]; at++) {
    const char *line = lines[at];
    /* Aseprite's way to add opacity. */
    if (starts_with(line, "Channels:"))
      channels = starts_with(line + strlen(line) - strlen("RGBA"), "RGBA") ? 4 : 3;
    else if (*line && *line != '#' && !starts_with(line, "GIMP Palette") && !starts_with(line, "Name:") &&
             !starts_with(line, "Columns:") && !add_color(colors, line, at + 1, channels, error))
      return FALSE;
  }
  return spread_evenly(self, colors, error);
}

/* Lines of text may start with digits too, as in "1:" or "2nd". */
static gboolean starts_with_number(const char *line) {
  return g_ascii_isdigit(line[*line == '-']) && strspn(line, G_CSET_DIGITS "-.,;") == strcspn(line, " \t");
}

gboolean vkf_import_map(VkfImport *self, const char *text, GError **error) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  g_autoptr(GArray) colors = g_array_new(FALSE, FALSE, sizeof(VkfColor));
  for (guint at = 0; lines[at]; at++)
    if (starts_with_number(lines[at]) && !add_color(colors, lines[at], at + 1, 3, error))
      return FALSE;
  return spread_evenly(self, colors, error);
}
