/* Fractint's palettes (.map). */
#include "kind/import/import.h"

/* Lines of text may start with digits too, as in "1:" or "2nd". */
static gboolean starts_with_number(const char *line) {
  return g_ascii_isdigit(line[*line == '-']) && strspn(line, G_CSET_DIGITS "-.,;") == strcspn(line, " \t");
}

gboolean vkf_import_map(VkfImport *self, const char *text, GError **error) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  g_autoptr(GArray) colors = g_array_new(FALSE, FALSE, sizeof(VkfColor));
  for (guint at = 0; lines[at]; at++)
    if (starts_with_number(lines[at]) && !vkf_palette_add_line(colors, lines[at], at + 1, 3, error))
      return FALSE;
  return vkf_import_palette(self, colors, error);
}
