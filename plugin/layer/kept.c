#include "layer/kept.h"

#include "layer/stored.h"

#define KEPT "vkfractal-kept"

VkfItem vkf_kept_layer_new(VkfItem layer) {
  VkfItem kept = gimp_layer_copy(layer);
  if (kept == VKF_NONE)
    return VKF_NONE;
  g_autofree char *old_name = gimp_item_get_name(layer);
  g_autofree char *name = g_strdup_printf(_("%s (before redraw)"), old_name);
  gimp_item_set_name(kept, name);
  vkf_host_hide(kept);
  vkf_item_remember_text(kept, KEPT, "true");
  return kept;
}

gboolean vkf_layer_is_kept(VkfItem layer) {
  g_autofree char *mark = vkf_item_recall_text(layer, KEPT);
  return mark && !gimp_item_get_visible(layer);
}

void vkf_kept_layer_forget(VkfItem layer) {
  vkf_item_remember_text(layer, KEPT, NULL);
}
