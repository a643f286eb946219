#include "io/request.h"

static const VkfChoice precisions[] = {
    [VKF_PRECISION_8] = {"8", N_("8-bit integer")},
    [VKF_PRECISION_16] = {"16", N_("16-bit integer")},
    [VKF_PRECISION_FLOAT] = {"float", N_("32-bit floating point")},
    {NULL, NULL},
};

#define ROW(name, kind, member, value)                                                                       \
  .key = (name), .type = VKF_SETTING_##kind, .offset = offsetof(VkfCall, member), .initial = (value)

static const VkfSetting rows[] = {
    {ROW("device", TEXT, device, "default"), .keyword = "default", .label = N_("De_vice"),
     .help =
         N_("auto (the fastest), all, or a comma list of device indexes or parts of names. The default is "
            "VKFRACTAL_DEVICE, or else auto.")},
    {ROW("layer-name", TEXT, layer_name, "auto"), .keyword = "auto", .label = N_("Layer name"),
     .help = N_("In GIMP: the new layer's name. auto names it after the formula.")},
    {ROW("replace", BOOLEAN, replace, "false"), .label = N_("Replace the e_xisting layer"),
     .help = N_("In GIMP: take the place of the drawable, keeping its size, position, name, mode and mask.")},
    {ROW("precision", CHOICE, precision, "8"), .choices = precisions, .label = N_("_Precision"),
     .help = N_("In GIMP, for a new image: bits a channel.")},
};

const VkfSettingTable vkf_call_settings = {rows, G_N_ELEMENTS(rows), sizeof(VkfCall), NULL};

VkfRequest vkf_request_new(VkfGradientFinder gimp_gradients) {
  return (VkfRequest){vkf_scene_new(),
                      vkf_settings_new(&vkf_call_settings),
                      {gimp_gradients, g_ptr_array_new_with_free_func(g_free)}};
}

void vkf_request_clear(VkfRequest *self) {
  g_clear_pointer(&self->scene, vkf_scene_free);
  vkf_settings_free(&vkf_call_settings, g_steal_pointer(&self->call));
  g_clear_pointer(&self->loader.warnings, g_ptr_array_unref);
}

char *vkf_request_take_warnings(VkfRequest *self) {
  GPtrArray *warnings = self->loader.warnings;
  g_ptr_array_add(warnings, NULL);
  char *text = warnings->len > 1 ? g_strjoinv("\n", (char **)warnings->pdata) : NULL;
  g_ptr_array_set_size(warnings, 0);
  return text;
}

static gboolean load(VkfRequest *self, const char *path, GError **error) {
  if (!*path)
    return vkf_fail(error, VKF_ERROR_INPUT, _("load=: expected the name of a file"));
  VkfScene *scene = vkf_scene_load(path, self->scene, &self->loader, error);
  if (!scene)
    return FALSE;
  vkf_scene_free(self->scene);
  self->scene = scene;
  return TRUE;
}

gboolean vkf_request_apply_word(VkfRequest *self, const char *word, GError **error) {
  g_auto(GStrv) parts = g_strsplit(word, "=", 2);
  if (!parts[0] || !parts[1] || !*parts[0]) {
    g_autofree char *shown = vkf_excerpt(word);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("'%s' is not a setting: write key=value, with quotes around a value that has spaces"),
                    shown);
  }
  if (g_ascii_strcasecmp(parts[0], "load") == 0)
    return load(self, parts[1], error);
  const VkfSetting *row = vkf_settings_find(&vkf_call_settings, parts[0]);
  if (!row)
    return vkf_scene_set(self->scene, parts[0], parts[1], error);
  if (!self->loader.finder && row->offset != offsetof(VkfCall, device))
    return vkf_fail(error, VKF_ERROR_INPUT, _("%s: this key is only for GIMP"), row->key);
  return vkf_settings_set(&vkf_call_settings, self->call, parts[0], parts[1], error);
}

char *vkf_settings_to_load(const char *path) {
  g_autofree char *quoted = g_shell_quote(path);
  return g_strconcat("load=", quoted, NULL);
}

gboolean vkf_request_apply(VkfRequest *self, const char *settings, GError **error) {
  /* The shell's rules would keep the CR of a pasted line end as part of a word. */
  g_autofree char *text = g_strdelimit(g_strdup(settings ? settings : ""), "\r", ' ');
  g_auto(GStrv) words = NULL;
  g_autoptr(GError) malformed = NULL;
  if (!g_shell_parse_argv(text, NULL, &words, &malformed))
    return g_error_matches(malformed, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING) ||
           vkf_fail(error, VKF_ERROR_INPUT,
                    _("the settings have a quote that is not closed, or end in a backslash"));
  for (char **word = words; *word; word++)
    if (!vkf_request_apply_word(self, *word, error))
      return FALSE;
  return TRUE;
}
