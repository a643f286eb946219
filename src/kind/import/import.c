#include "kind/import/import.h"

#include "kind/gradients.h"

void vkf_import_warn(VkfImport *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(self->warnings, g_strdup_printf("%s: %s", self->name, text));
}

static char *find_in(const char *folder, const char *name) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *each = NULL; listing && (each = g_dir_read_name(listing));) {
    g_autofree char *path = g_ascii_strcasecmp(each, name) == 0 ? g_build_filename(folder, each, NULL) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
  }
  return NULL;
}

char *vkf_import_find_beside(VkfImport *self, const char *name, const char *extension, const char *folder) {
  /* Its folders were those of the author's machine. */
  g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "\\:", '/');
  const char *base = strrchr(lower, '/') ? strrchr(lower, '/') + 1 : lower;
  gboolean is_whole =
      g_str_has_suffix(base, extension) || (g_str_equal(extension, ".frm") && g_str_has_suffix(base, ".par"));
  g_autofree char *whole = g_strconcat(base, is_whole ? "" : extension, NULL);
  g_autofree char *own = g_path_get_dirname(self->file->path);
  g_autofree char *sibling = g_build_filename(own, "..", folder, NULL);
  char *path = find_in(own, whole);
  path = path ? path : find_in(sibling, whole);
  vkf_loader_note_file(self->loader, path);
  return path;
}

gboolean vkf_import_gradient(VkfImport *self, char *stops, GError **error) {
  g_autofree char *owned = stops;
  return vkf_recipe_set_gradient(self->recipe, "gradient", self->name, owned, error);
}

char **vkf_split_lines(const char *text) {
  char **lines = g_strsplit_set(text, strchr(text, '\n') ? "\n" : "\r", -1);
  for (char **line = lines; *line; line++)
    g_strstrip(*line);
  return lines;
}
