#include "call.h"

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

typedef struct {
  VkfCall *call;
  VkfWordSink rest;
} Sorter;

static gboolean set_key(const char *key, const char *text, void *data, GError **error) {
  const Sorter *sorter = data;
  return vkf_settings_find(&vkf_call_settings, key)
             ? vkf_settings_set(&vkf_call_settings, sorter->call, key, text, error)
             : sorter->rest.set(key, text, sorter->rest.data, error);
}

gboolean vkf_call_apply(VkfCall *self, VkfWordSink rest, const char *settings, GError **error) {
  return vkf_words_apply((VkfWordSink){set_key, &(Sorter){self, rest}}, settings, error);
}
