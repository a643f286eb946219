#include "host.h"

#include "layer/target.h"

const char *vkf_host_error(void) {
  return gimp_pdb_get_last_error(gimp_get_pdb());
}

int vkf_host_colormap_size(VkfImage image) {
  return gimp_palette_get_color_count(gimp_image_get_palette(image));
}

static GArray *add_list(GArray *items, void *list) {
  g_autofree VkfItem *all = list;
  for (size_t i = 0; all && all[i]; i++)
    g_array_append_val(items, all[i]);
  return items;
}

GArray *vkf_host_channels(VkfImage image) {
  return add_list(g_array_new(FALSE, FALSE, sizeof(VkfItem)), gimp_image_get_channels(image));
}

void vkf_host_add_layers(GArray *items, VkfImage image, VkfItem group) {
  add_list(items, group == VKF_NONE ? (void *)gimp_image_get_layers(image) : gimp_item_get_children(group));
}

GArray *vkf_host_selected_layers(VkfImage image) {
  return add_list(g_array_new(FALSE, FALSE, sizeof(VkfItem)), gimp_image_get_selected_layers(image));
}

void vkf_host_select_layers(VkfImage image, const VkfItem *layers, size_t count) {
  g_autofree const GimpLayer **list = g_new0(const GimpLayer *, count + 1);
  for (size_t i = 0; i < count; i++)
    list[i] = layers[i];
  gimp_image_set_selected_layers(image, list);
}

/* Every other kind is a subclass, also those that a later GIMP adds. */
gboolean vkf_host_is_plain_layer(VkfItem layer) {
  return G_OBJECT_TYPE(layer) == GIMP_TYPE_LAYER;
}

void vkf_host_hide(VkfItem layer) {
  gimp_item_set_lock_visibility(layer, FALSE);
  gimp_item_set_visible(layer, FALSE);
}

char **vkf_host_gradient_names(void) {
  g_autofree GimpGradient **gradients = gimp_gradients_get_list("");
  GPtrArray *names = g_ptr_array_new();
  for (GimpGradient **gradient = gradients; gradient && *gradient; gradient++)
    g_ptr_array_add(names, gimp_resource_get_name(GIMP_RESOURCE(*gradient)));
  g_ptr_array_add(names, NULL);
  return (char **)g_ptr_array_free(names, FALSE);
}

char *vkf_host_active_gradient(void) {
  GimpGradient *gradient = gimp_context_get_gradient();
  return gradient ? gimp_resource_get_name(GIMP_RESOURCE(gradient)) : NULL;
}

VkfColor *vkf_host_gradient_samples(const char *name, int count) {
  GimpGradient *gradient = name ? gimp_gradient_get_by_name(name) : gimp_context_get_gradient();
  GeglColor **colors = gradient ? gimp_gradient_get_uniform_samples(gradient, count, FALSE) : NULL;
  if (!colors)
    return NULL;
  VkfColor *samples = g_new(VkfColor, count);
  for (int i = 0; i < count; i++)
    gegl_color_get_pixel(colors[i], babl_format("R'G'B'A double"), samples[i].rgba);
  gimp_color_array_free(colors);
  return samples;
}

gboolean vkf_host_has_filters(VkfItem layer) {
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters(layer);
  return filters && *filters;
}

VkfItem vkf_host_filtered_copy(VkfItem layer) {
  if (!vkf_host_has_filters(layer))
    return VKF_NONE;
  /* In the layer's own image, merging would be a step of the user's history. */
  GimpImage *scratch = gimp_image_duplicate(gimp_item_get_image(layer));
  gimp_image_undo_disable(scratch);
  VkfItem copy = vkf_layer_in_duplicate(layer, scratch);
  if (gimp_item_is_group(copy))
    copy = gimp_group_layer_merge(copy);
  gimp_drawable_merge_filters(copy);
  return copy;
}
