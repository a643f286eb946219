#include "kind/recipe-file.h"

#include "formula/tokens.h"

#define GROUP "vkfractal"

static gboolean read_format(const char *text, guint64 *format, GError **error) {
  g_autofree char *shown = g_strstrip(vkf_excerpt(text));
  if (!g_ascii_string_to_unsigned(shown, 10, 1, G_MAXUINT64, format, NULL))
    return vkf_fail(error, VKF_ERROR_INPUT, _("format=%s: expected %d"), shown, VKF_SCENE_FORMAT);
  if (*format > VKF_SCENE_FORMAT)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("format=%s: this scene needs a newer vkfractal; this one reads format %d"), shown,
                    VKF_SCENE_FORMAT);
  return TRUE;
}

/* The format goes first, as a newer one explains unknown keys. Then the table's order, in which no key
 * resets an earlier one, so that the order of the lines does not matter. */
static int rank(const char *key) {
  const VkfSetting *row = vkf_settings_find(&vkf_scene_settings, key);
  return row ? (int)(row - vkf_scene_settings.rows) : g_ascii_strcasecmp(key, "format") == 0 ? -2 : -1;
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *data) {
  return rank(*(char *const *)a) - rank(*(char *const *)b);
}

/* In format 1, color code read Phoenix's q as its p1. */
static void migrate(VkfScene *scene, guint64 format) {
  if (format == 1 && vkf_scene_formula(scene)->has_q && scene->color_code &&
      vkf_code_mentions(scene->color_code, "p1")) {
    vkf_scene_set_number(scene, "p1-re", scene->phoenix_re, NULL);
    vkf_scene_set_number(scene, "p1-im", scene->phoenix_im, NULL);
  }
}

static gboolean read_keys(GKeyFile *file, const char *group, VkfScene *scene, GError **error) {
  guint64 format = VKF_SCENE_FORMAT;
  size_t count = 0;
  g_auto(GStrv) keys = g_key_file_get_keys(file, group, &count, NULL);
  g_qsort_with_data(keys, (int)count, sizeof *keys, compare_keys, NULL);
  for (char **key = keys; *key; key++) {
    g_autoptr(GError) unreadable = NULL;
    g_autofree char *value = g_key_file_get_string(file, group, *key, &unreadable);
    if (unreadable)
      return vkf_fail(error, VKF_ERROR_INPUT, "%s", unreadable->message);
    if (!(g_ascii_strcasecmp(*key, "format") == 0 ? read_format(value, &format, error)
                                                  : vkf_scene_set(scene, *key, value, error)))
      return FALSE;
  }
  migrate(scene, format);
  return TRUE;
}

static gboolean is_whole(GKeyFile *file, const char *group, const char *text, size_t length) {
  for (size_t i = 0; i < vkf_scene_settings.count; i++) {
    const VkfSetting *row = &vkf_scene_settings.rows[i];
    if (row->saving == VKF_SAVED_ALWAYS && !g_key_file_has_key(file, group, row->key, NULL))
      return FALSE;
  }
  return text[length - 1] == '\n';
}

static VkfScene *parse(const char *text, size_t length, gboolean as_saved, GError **error) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_autoptr(GError) malformed = NULL;
  if (!g_key_file_load_from_data(file, text, length, G_KEY_FILE_KEEP_TRANSLATIONS, &malformed)) {
    /* The message quotes the line, which may be very long. */
    g_autofree char *start = g_strndup(malformed->message, 160);
    g_autofree char *reason = g_utf8_make_valid(start, -1);
    vkf_fail(error, VKF_ERROR_INPUT, _("not a vkfractal scene: %s"), reason);
    return NULL;
  }
  g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
  if (g_strv_length(groups) != 1 || g_ascii_strcasecmp(groups[0], GROUP) != 0) {
    vkf_fail(error, VKF_ERROR_INPUT, _("not a vkfractal scene: it must have one group, [%s]"), GROUP);
    return NULL;
  }
  g_autoptr(VkfScene) scene = vkf_scene_new();
  if (!read_keys(file, groups[0], scene, error))
    return NULL;
  if (as_saved && !(is_whole(file, groups[0], text, length) && scene->zoom && scene->gradient_stops)) {
    vkf_fail(error, VKF_ERROR_INPUT, _("it is incomplete"));
    return NULL;
  }
  return g_steal_pointer(&scene);
}

gboolean vkf_text_has_scene(const char *text) {
  return g_regex_match_simple("^[ \\t]*\\[" GROUP "\\]", text,
                              G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

VkfScene *vkf_scene_from_text(const char *text, size_t length, GError **error) {
  return parse(text, length, FALSE, error);
}

VkfScene *vkf_scene_from_saved_text(const char *text, size_t length, GError **error) {
  return parse(text, length, TRUE, error);
}

char *vkf_scene_to_text(const VkfScene *scene) {
  g_autoptr(GKeyFile) file = g_key_file_new();
  g_key_file_set_integer(file, GROUP, "format", VKF_SCENE_FORMAT);
  for (size_t i = 0; i < vkf_scene_settings.count; i++) {
    if (!vkf_setting_is_saved(&vkf_scene_settings.rows[i], scene))
      continue;
    g_autofree char *value = vkf_setting_get(&vkf_scene_settings.rows[i], scene);
    g_key_file_set_string(file, GROUP, vkf_scene_settings.rows[i].key, value);
  }
  return g_key_file_to_data(file, NULL, NULL);
}

gboolean vkf_scene_save(const VkfScene *scene, const char *path, GError **error) {
  g_autofree char *text = vkf_scene_to_text(scene);
  return g_file_set_contents(path, text, -1, error);
}
