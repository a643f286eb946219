#include "io/input.h"

#include <errno.h>

FILE *vkf_input_open(const char *path, GError **error) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(errno));
  return file;
}

gboolean vkf_blame_file(GError **error, const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

gboolean vkf_text_has_recipe(const char *text) {
  return g_regex_match_simple("^[ \\t]*\\[" VKF_RECIPE_GROUP "\\]", text,
                              G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}
