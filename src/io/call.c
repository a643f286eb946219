#include "io/call.h"

static const VkfChoice precisions[] = {
    [VKF_PRECISION_8] = {"8", N_("8-bit integer")},
    [VKF_PRECISION_16] = {"16", N_("16-bit integer")},
    [VKF_PRECISION_FLOAT] = {"float", N_("32-bit floating point")},
    {NULL, NULL},
};

#define ROW(...) VKF_ROW(VkfCall, __VA_ARGS__)

static const VkfSetting rows[] = {
    {ROW("device", TEXT, device, "default"), .keyword = "default", .label = N_("De_vice"),
     .help =
         N_("auto (the fastest), all, or a comma list of device indexes or parts of names. The default is "
            "VKFRACTAL_DEVICE, or else auto.")},
    {ROW("layer-name", TEXT, layer_name, "auto"), .keyword = "auto", .label = N_("Layer name"),
     .help = N_("In GIMP: the new layer's name. auto names it after the formula or the filter.")},
    {ROW("replace", BOOLEAN, replace, "false"), .label = N_("Replace the e_xisting layer"),
     .help = N_("In GIMP: take the place of the drawable, keeping its size, position, name, mode and mask.")},
    {ROW("precision", CHOICE, precision, "8"), .choices = precisions, .label = N_("_Precision"),
     .help = N_("In GIMP, for a new image: bits a channel.")},
};

const VkfSettingTable vkf_call_settings = {rows, G_N_ELEMENTS(rows), sizeof(VkfCall), NULL};

gboolean vkf_word_apply(const VkfWordSink *sink, const char *word, GError **error) {
  g_auto(GStrv) parts = g_strsplit(word, "=", 2);
  if (!parts[0] || !parts[1] || !*parts[0]) {
    g_autofree char *shown = vkf_excerpt(word);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("'%s' is not a setting: write key=value, with quotes around a value that has spaces"),
                    shown);
  }
  const VkfSetting *row = vkf_settings_find(&vkf_call_settings, parts[0]);
  if (!row)
    return sink->set(parts[0], parts[1], sink->data, error);
  if (!sink->in_gimp && row->offset != offsetof(VkfCall, device))
    return vkf_fail(error, VKF_ERROR_INPUT, _("%s: this key is only for GIMP"), row->key);
  return vkf_settings_set(&vkf_call_settings, sink->call, parts[0], parts[1], error);
}

gboolean vkf_words_apply(const VkfWordSink *sink, const char *settings, GError **error) {
  /* The shell's rules would keep the CR of a pasted line end as part of a word. */
  g_autofree char *text = g_strdelimit(g_strdup(settings ? settings : ""), "\r", ' ');
  g_auto(GStrv) words = NULL;
  g_autoptr(GError) malformed = NULL;
  if (!g_shell_parse_argv(text, NULL, &words, &malformed))
    return g_error_matches(malformed, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ||
           vkf_fail(error, VKF_ERROR_INPUT,
                    _("the settings have a quote that is not closed, or end in a backslash"));
  for (char **word = words; *word; word++)
    if (!vkf_word_apply(sink, *word, error))
      return FALSE;
  return TRUE;
}
