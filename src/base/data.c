#include "base/data.h"

#include "base/system.h"

#include <glib/gi18n-lib.h>

static char *folder_with(const char *name) {
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *own = vkf_program_folder();
  if (own) {
    g_ptr_array_add(folders, g_canonicalize_filename("share", own));
    g_ptr_array_add(folders, g_canonicalize_filename("../share", own));
  }
  g_ptr_array_add(folders, g_strdup(g_get_user_data_dir()));
  for (const char *const *folder = g_get_system_data_dirs(); *folder; folder++)
    g_ptr_array_add(folders, g_strdup(*folder));
  for (guint i = 0; i < folders->len; i++) {
    g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_strdup(folders->pdata[i]);
  }
  return NULL;
}

char *vkf_data_find(const char *name) {
  g_autofree char *folder = folder_with(name);
  return folder ? g_build_filename(folder, name, NULL) : NULL;
}

static char *find_translations(void) {
  for (const char *const *language = g_get_language_names(); *language; language++) {
    g_autofree char *name = g_strconcat("locale/", *language, "/LC_MESSAGES/" GETTEXT_PACKAGE ".mo", NULL);
    g_autofree char *folder = folder_with(name);
    if (folder)
      return g_build_filename(folder, "locale", NULL);
  }
  return NULL;
}

void vkf_translations_init(void) {
  const char *given = g_getenv("VKFRACTAL_LOCALE_DIR");
  g_autofree char *folder = given ? g_strdup(given) : find_translations();
  if (folder)
    vkf_bind_translations(folder);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
}
