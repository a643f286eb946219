#include "layer/target.h"

static gboolean find_layer(VkfTarget *target, VkfItem drawable, GError **error) {
  if (drawable == VKF_NONE)
    return TRUE;
  if (!gimp_item_is_valid(drawable) || gimp_item_get_image(drawable) != target->image)
    return vkf_fail(error, VKF_ERROR_INPUT, _("drawable %d is not in this image; it may have been deleted"),
                    gimp_item_get_id(drawable));
  VkfItem layer = gimp_item_is_layer_mask(drawable) ? gimp_layer_from_mask(drawable) : drawable;
  target->layer = gimp_item_is_layer(layer) ? layer : VKF_NONE;
  return TRUE;
}

gboolean vkf_image_has_layer(VkfImage image, VkfItem layer) {
  return gimp_item_is_valid(layer) &&
         gimp_image_get_layer_by_tattoo(image, gimp_item_get_tattoo(layer)) == layer;
}

GArray *vkf_image_layers(VkfImage image) {
  GArray *layers = g_array_new(FALSE, FALSE, sizeof(VkfItem));
  vkf_host_add_layers(layers, image, VKF_NONE);
  for (guint i = 0; i < layers->len; i++)
    if (gimp_item_is_group(g_array_index(layers, VkfItem, i)))
      vkf_host_add_layers(layers, image, g_array_index(layers, VkfItem, i));
  return layers;
}

VkfItem vkf_layer_in_duplicate(VkfItem layer, VkfImage duplicate) {
  g_autoptr(GArray) own = vkf_image_layers(gimp_item_get_image(layer));
  g_autoptr(GArray) copies = vkf_image_layers(duplicate);
  for (guint i = 0; i < MIN(own->len, copies->len); i++)
    if (g_array_index(own, VkfItem, i) == layer)
      return g_array_index(copies, VkfItem, i);
  return VKF_NONE;
}

VkfRect vkf_item_bounds(VkfItem drawable) {
  VkfRect bounds = {.width = gimp_drawable_get_width(drawable), .height = gimp_drawable_get_height(drawable)};
  gimp_drawable_get_offsets(drawable, &bounds.x, &bounds.y);
  return bounds;
}

/* A buffer for each call: one that lived longer would keep the whole drawable in this process. */
void vkf_drawable_read(VkfItem drawable, VkfRect part, const Babl *format, void *pixels) {
  g_autoptr(GObject) buffer = G_OBJECT(gimp_drawable_get_buffer(drawable));
  gegl_buffer_get(GEGL_BUFFER(buffer), GEGL_RECTANGLE(part.x, part.y, part.width, part.height), 1, format,
                  pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
}

void vkf_drawable_write(VkfItem drawable, VkfRect part, const Babl *format, const void *pixels) {
  g_autoptr(GObject) buffer = G_OBJECT(gimp_drawable_get_buffer(drawable));
  gegl_buffer_set(GEGL_BUFFER(buffer), GEGL_RECTANGLE(part.x, part.y, part.width, part.height), 0, format,
                  pixels, GEGL_AUTO_ROWSTRIDE);
}

static gboolean check_unlocked(VkfItem layer, GError **error) {
  if (gimp_item_get_lock_content(layer))
    return vkf_fail(error, VKF_ERROR_INPUT, _("the layer's pixels are locked"));
  for (VkfItem group = gimp_item_get_parent(layer); group != VKF_NONE; group = gimp_item_get_parent(group))
    if (gimp_item_get_lock_content(group)) {
      g_autofree char *name = gimp_item_get_name(group);
      return vkf_fail(error, VKF_ERROR_INPUT, _("the pixels of the layer's group '%s' are locked"), name);
    }
  return TRUE;
}

/* GIMP would remove it along with the layer. */
static gboolean check_nothing_floats(VkfImage image, VkfItem layer, GError **error) {
  VkfItem under = gimp_image_floating_sel_attached_to(image);
  return under == VKF_NONE || (under != layer && under != gimp_layer_get_mask(layer)) ||
         vkf_fail(error, VKF_ERROR_INPUT,
                  _("the layer has a floating selection; anchor it or make it a new layer first"));
}

gboolean vkf_target_find(VkfTarget *target, VkfImage image, VkfItem drawable, GError **error) {
  *target = (VkfTarget){.image = image, .drawable = drawable, .layer = VKF_NONE};
  if (!gimp_image_is_valid(image))
    return vkf_fail(error, VKF_ERROR_INPUT, _("The image does not exist; it may have been closed."));
  if (!find_layer(target, drawable, error))
    return FALSE;
  if (target->layer != VKF_NONE && !vkf_image_has_layer(image, target->layer))
    target->layer = VKF_NONE;
  int left = 0, top = 0, right = 0, bottom = 0;
  gimp_selection_bounds(image, &target->masked, &left, &top, &right, &bottom);
  target->bounds = (VkfRect){.x = left, .y = top, .width = right - left, .height = bottom - top};
  return TRUE;
}

VkfTarget vkf_target_of_layer(VkfItem layer, gboolean replace) {
  return (VkfTarget){.image = gimp_item_get_image(layer),
                     .drawable = layer,
                     .layer = layer,
                     .replace = replace,
                     .bounds = vkf_item_bounds(layer)};
}

gboolean vkf_target_find_replaced(VkfTarget *target, VkfImage image, VkfItem drawable, GError **error) {
  if (!vkf_target_find(target, image, drawable, error))
    return FALSE;
  VkfItem layer = target->layer;
  if (layer == VKF_NONE || !vkf_host_is_plain_layer(layer) || gimp_layer_is_floating_sel(layer))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("the drawable must be an ordinary layer of the image, not a group or a "
                      "text, link or vector layer"));
  if (!check_unlocked(layer, error) || !check_nothing_floats(image, layer, error))
    return FALSE;
  *target = vkf_target_of_layer(layer, TRUE);
  return TRUE;
}

gboolean vkf_target_find_channel(VkfTarget *target, VkfImage image, VkfItem drawable, GError **error) {
  if (!vkf_target_find(target, image, drawable, error))
    return FALSE;
  if (drawable == VKF_NONE || !gimp_item_is_channel(drawable))
    return vkf_fail(error, VKF_ERROR_INPUT, _("into-channel=true: the drawable must be a mask or a channel"));
  if (gimp_item_get_lock_content(drawable) ||
      (target->layer != VKF_NONE && !check_unlocked(target->layer, NULL)))
    return vkf_fail(error, VKF_ERROR_INPUT, _("into-channel=true: the drawable's pixels are locked"));
  target->into_channel = TRUE;
  VkfRect own = vkf_item_bounds(drawable), *area = &target->bounds;
  if (!gimp_drawable_mask_intersect(drawable, &area->x, &area->y, &area->width, &area->height))
    return vkf_fail(error, VKF_ERROR_INPUT, _("The selection does not touch the drawable."));
  area->x += own.x;
  area->y += own.y;
  return TRUE;
}

/* The layer's position at each level of groups, as text that sorts. */
static char *place_in_stack(const VkfTarget *target) {
  GString *place = g_string_new(NULL);
  for (VkfItem item = target->layer; item != VKF_NONE; item = gimp_item_get_parent(item)) {
    g_autofree char *position = g_strdup_printf("%010d", gimp_image_get_item_position(target->image, item));
    g_string_prepend(place, position);
  }
  return g_string_free(place, FALSE);
}

static int compare_places(const void *a, const void *b) {
  g_autofree char *first = place_in_stack(a);
  g_autofree char *second = place_in_stack(b);
  return strcmp(first, second);
}

GArray *vkf_targets_find(VkfImage image, const GArray *drawables, GError **error) {
  g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(VkfTarget));
  g_array_set_size(targets, MAX(drawables->len, 1));
  for (guint i = 0; i < targets->len; i++)
    if (!vkf_target_find(&g_array_index(targets, VkfTarget, i), image,
                         drawables->len ? g_array_index(drawables, VkfItem, i) : VKF_NONE, error))
      return NULL;
  g_array_sort(targets, compare_places);
  return g_steal_pointer(&targets);
}
