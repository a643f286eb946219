#include "layer/look.h"

#include <math.h>

VkfLook vkf_look_of_target(const VkfTarget *target) {
  return target->replace
             ? (VkfLook){gimp_layer_get_mode(target->layer), gimp_layer_get_opacity(target->layer)}
             : (VkfLook){gimp_image_get_default_new_layer_mode(target->image), 100};
}

VkfLook vkf_look_with(VkfLook look, const VkfCall *keys) {
  if (keys->layer_mode >= 0) {
    g_autoptr(GEnumClass) modes = g_type_class_ref(GIMP_TYPE_LAYER_MODE);
    look.mode = (GimpLayerMode)g_enum_get_value_by_nick(modes, vkf_layer_modes[keys->layer_mode].name)->value;
  }
  look.opacity = isnan(keys->layer_opacity) ? look.opacity : keys->layer_opacity;
  return look;
}

void vkf_look_apply(VkfLook look, VkfItem layer) {
  /* Setting the mode also resets how the layer is composited. */
  if (gimp_layer_get_mode(layer) != look.mode)
    gimp_layer_set_mode(layer, look.mode);
  gimp_layer_set_opacity(layer, look.opacity);
}
