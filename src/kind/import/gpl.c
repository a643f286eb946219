/* GIMP's palettes (.gpl). */
#include "kind/import/import.h"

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
             !starts_with(line, "Columns:") && !vkf_palette_add_line(colors, line, at + 1, channels, error))
      return FALSE;
  }
  return vkf_import_palette(self, colors, error);
}
