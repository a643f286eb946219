#include "host.h"

const char *vkf_host_error(void) {
  return gimp_get_pdb_error();
}

int vkf_host_colormap_size(VkfImage image) {
  int colors = 0;
  g_free(gimp_image_get_colormap(image, &colors));
  return colors;
}

GArray *vkf_host_channels(VkfImage image) {
  int count = 0;
  g_autofree VkfItem *channels = gimp_image_get_channels(image, &count);
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(VkfItem)), channels, (guint)count);
}

void vkf_host_add_layers(GArray *items, VkfImage image, VkfItem group) {
  int count = 0;
  g_autofree VkfItem *layers =
      group == VKF_NONE ? gimp_image_get_layers(image, &count) : gimp_item_get_children(group, &count);
  g_array_append_vals(items, layers, (guint)count);
}

GArray *vkf_host_selected_layers(VkfImage image) {
  VkfItem layer = gimp_image_get_active_layer(image);
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(VkfItem)), &layer, layer != VKF_NONE);
}

void vkf_host_select_layers(VkfImage image, const VkfItem *layers, G_GNUC_UNUSED size_t count) {
  gimp_image_set_active_layer(image, layers[0]);
}

gboolean vkf_host_is_plain_layer(VkfItem layer) {
  return !gimp_item_is_group(layer) && !gimp_item_is_text_layer(layer);
}

void vkf_host_hide(VkfItem layer) {
  gimp_item_set_visible(layer, FALSE);
}

char **vkf_host_gradient_names(void) {
  int count = 0;
  char **names = gimp_gradients_get_list("", &count);
  /* It need not end with NULL. */
  names = g_renew(char *, names, (size_t)count + 1);
  names[count] = NULL;
  return names;
}

char *vkf_host_active_gradient(void) {
  return gimp_context_get_gradient();
}

VkfColor *vkf_host_gradient_samples(const char *name, int count) {
  g_autofree char *active = name ? NULL : gimp_context_get_gradient();
  int channel_count = 0;
  double *channels = NULL;
  gimp_gradient_get_uniform_samples(name ? name : active, count, FALSE, &channel_count, &channels);
  return (VkfColor *)channels;
}

gboolean vkf_host_has_filters(G_GNUC_UNUSED VkfItem layer) {
  return FALSE;
}

VkfItem vkf_host_filtered_copy(G_GNUC_UNUSED VkfItem layer) {
  return VKF_NONE;
}
