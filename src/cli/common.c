#include "cli/common.h"

#include <stdio.h>

/* By the rules of settings, so that numbers are read alike everywhere. */
static gboolean set_number(VkfCommonOptions *self, const char *key, const char *text, GError **error) {
  static const VkfSetting rows[] = {
      {VKF_ROW(VkfCommonOptions, "--dpi", REAL, dpi, NULL), VKF_RANGE(1, VKF_MAX_DPI)},
      {VKF_ROW(VkfCommonOptions, "--quality", INTEGER, quality, NULL), VKF_RANGE(1, 100)},
  };
  return !text || vkf_settings_set(&(VkfSettingTable){rows, G_N_ELEMENTS(rows)}, self, key, text, error);
}

gboolean vkf_common_parse(VkfCommonOptions *self, const VkfUsage *usage, int argc, char **argv,
                          GError **error) {
  *self = (VkfCommonOptions){0};
  g_autofree char *dpi = NULL;
  g_autofree char *quality = NULL;
  const GOptionEntry entries[] = {
      VKF_OPTION("dpi", FILENAME, &dpi, N_("The picture's resolution for print, in pixels an inch"), "N"),
      VKF_OPTION("quality", FILENAME, &quality, N_("The quality of a lossy format, from 1 to 100 (92)"), "Q"),
      VKF_OPTION("list-devices", NONE, &self->list_devices, N_("List the Vulkan devices"), NULL),
      VKF_OPTION("device", FILENAME, &self->device,
                 N_("auto, all, or a comma list of indexes or parts of names"), "D"),
      VKF_OPTION("no-fp64", NONE, &self->no_fp64, N_("Behave as on a device without doubles"), NULL),
      VKF_OPTION("stats", NONE, &self->stats, N_("Report the device, its memory and the times"), NULL),
      VKF_OPTION("version", NONE, &self->version, N_("Print the version"), NULL),
      VKF_OPTION(G_OPTION_REMAINING, FILENAME_ARRAY, &self->words, NULL, usage->words),
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_autofree char *keys = vkf_settings_help(usage->settings);
  g_autofree char *description = g_strconcat(usage->about_settings, "\n", keys, NULL);
  g_option_context_set_summary(context, usage->summary);
  g_option_context_set_description(context, description);
  g_option_context_add_main_entries(context, usage->entries, GETTEXT_PACKAGE);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  return g_option_context_parse(context, &argc, &argv, error) && set_number(self, "--dpi", dpi, error) &&
         set_number(self, "--quality", quality, error);
}

void vkf_common_describe(const VkfCommonOptions *self, VkfImageSpec *spec) {
  if (self->dpi > 0)
    spec->resolution = (VkfResolution){self->dpi, self->dpi};
  spec->quality = self->quality;
}

void vkf_common_clear(VkfCommonOptions *self) {
  g_free(self->device);
  g_strfreev(self->words);
}

gboolean vkf_scan(const char *pattern, const char *text, int *const *numbers) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, text, 0, &match))
    return FALSE;
  for (int i = 0; numbers[i]; i++) {
    g_autofree char *digits = g_match_info_fetch(match, i + 1);
    *numbers[i] = (int)g_ascii_strtoll(digits, NULL, 10);
  }
  return TRUE;
}

gboolean vkf_word_is_file(const char *word) {
  return !strchr(word, '=') || g_file_test(word, G_FILE_TEST_EXISTS);
}

const char *vkf_common_file(const VkfCommonOptions *self) {
  const char *first = self->words ? self->words[0] : NULL;
  return first && vkf_word_is_file(first) ? first : NULL;
}

gboolean vkf_common_has_key(const VkfCommonOptions *self, const char *key) {
  for (char **word = self->words; word && *word; word++)
    if (g_ascii_strncasecmp(*word, key, strlen(key)) == 0 && (*word)[strlen(key)] == '=')
      return TRUE;
  return FALSE;
}

static gboolean set_device(VkfCommonOptions *self, const char *text, GError **error) {
  static const VkfSetting row = {VKF_ROW(VkfCommonOptions, "device", TEXT, device, "default"),
                                 .keyword = "default"};
  return vkf_settings_set(&(VkfSettingTable){&row, 1}, self, "device", text, error);
}

typedef struct {
  VkfCommonOptions *options;
  VkfWordSink rest;
} Sorter;

static gboolean set_key(const char *key, const char *text, void *data, GError **error) {
  static const char *const of_the_plug_in[] = {"layer-name", "replace", "precision", NULL};
  const Sorter *sorter = data;
  g_autofree char *lower = g_ascii_strdown(key, -1);
  if (g_strv_contains(of_the_plug_in, lower))
    return vkf_fail(error, VKF_ERROR_INPUT, _("%s: this key is only for GIMP"), lower);
  return g_str_equal(lower, "device") ? set_device(sorter->options, text, error)
                                      : sorter->rest.set(key, text, sorter->rest.data, error);
}

static gboolean apply_word(VkfWordSink sink, const char *word, GError **error) {
  g_autoptr(GError) failure = NULL;
  if (vkf_word_apply(sink, word, &failure))
    return TRUE;
  if (g_file_test(word, G_FILE_TEST_EXISTS)) {
    g_autofree char *name = g_filename_display_name(word);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("%s: give one file, which must come first, before the settings"), name);
  }
  if (!strchr(word, '='))
    return vkf_fail(error, VKF_ERROR_INPUT, _("%s; a file must come first"), failure->message);
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

gboolean vkf_common_apply(VkfCommonOptions *self, VkfWordSink sink, GError **error) {
  g_autofree char *option = g_steal_pointer(&self->device);
  for (int i = vkf_common_file(self) ? 1 : 0; self->words && self->words[i]; i++)
    if (!apply_word((VkfWordSink){set_key, &(Sorter){self, sink}}, self->words[i], error))
      return FALSE;
  return !option || set_device(self, option, error);
}

gboolean vkf_common_is_question(const VkfCommonOptions *self) {
  return self->version || self->list_devices;
}

gboolean vkf_common_answer(const VkfCommonOptions *self, GError **error) {
  if (self->version) {
    printf("%s %s\n", g_get_prgname(), VKF_VERSION);
    return TRUE;
  }
  g_autoptr(GArray) devices = vkf_devices_list(error);
  for (guint i = 0; devices && i < devices->len; i++) {
    const VkfDeviceInfo *device = &g_array_index(devices, VkfDeviceInfo, i);
    printf("%u: %s (%s, %s)\n", i, device->name, device->kind, device->fp64 ? "fp64" : "no fp64");
  }
  return devices != NULL;
}
