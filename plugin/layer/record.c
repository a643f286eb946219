#include "layer/record.h"

#include "escape/scene/view.h"
#include "kind/recipe-file.h"
#include "layer/drawable-source.h"
#include "layer/stored.h"

#define SCENE "vkfractal-scene"
#define IMPRINT "vkfractal-imprint"
#define VIEW "vkfractal-view"

gboolean vkf_layer_has_scene(VkfItem layer) {
  g_autoptr(GBytes) text = layer != VKF_NONE ? vkf_item_recall(layer, SCENE) : NULL;
  return text != NULL;
}

/* Its own, without its mask and its filters. */
static gboolean open_pixels(VkfDrawableSource *pixels, VkfItem layer, GError **error) {
  VkfTarget target = {gimp_item_get_image(layer), layer, layer, .replace = TRUE,
                      .bounds = vkf_item_bounds(layer)};
  return vkf_drawable_source_init(pixels, &target, error);
}

static GBytes *take_imprint(VkfItem layer, GError **error) {
  g_auto(VkfDrawableSource) pixels;
  return open_pixels(&pixels, layer, error) ? vkf_imprint_take(&pixels.source, error) : NULL;
}

static gboolean find_imprint(GBytes *imprint, VkfItem layer, VkfFinding *finding, GError **error) {
  g_auto(VkfDrawableSource) pixels;
  return open_pixels(&pixels, layer, error) && vkf_imprint_find(imprint, &pixels.source, finding, error);
}

static gboolean follow_pixels(VkfFractalRecord *self, VkfItem layer, GError **error) {
  g_autoptr(GBytes) imprint = vkf_item_recall(layer, IMPRINT);
  self->lacks_imprint = !imprint;
  self->drawn = vkf_scene_copy(self->scene);
  VkfSize size = vkf_rect_size(self->bounds);
  self->finding = (VkfFinding){size, {0, 0, size.width, size.height}};
  if (!imprint || !find_imprint(imprint, layer, &self->finding, error))
    return !imprint;
  vkf_view_crop(self->scene, self->finding.size, self->finding.window, size);
  return TRUE;
}

gboolean vkf_fractal_record_read(VkfFractalRecord *self, VkfItem layer, GError **error) {
  *self = (VkfFractalRecord){0};
  if (!vkf_layer_has_scene(layer))
    return vkf_fail(error, VKF_ERROR_INPUT, _("This layer holds no vkfractal scene."));
  g_autofree char *text = vkf_item_recall_text(layer, SCENE);
  self->bounds = vkf_item_bounds(layer);
  self->scene = vkf_scene_from_saved_text(text, strlen(text), error);
  if (self->scene && follow_pixels(self, layer, error))
    return TRUE;
  g_prefix_error(error, "%s", _("The scene stored with this layer cannot be read: "));
  return FALSE;
}

void vkf_fractal_record_clear(VkfFractalRecord *self) {
  g_clear_pointer(&self->scene, vkf_scene_free);
  g_clear_pointer(&self->drawn, vkf_scene_free);
}

gboolean vkf_fractal_record_write(VkfItem layer, const VkfScene *scene, const VkfMosaic *pixels,
                                  GError **error) {
  g_autofree char *text = scene ? vkf_scene_to_text(scene) : NULL;
  g_autoptr(GBytes) imprint = !scene          ? NULL
                              : pixels->means ? vkf_imprint_finish(pixels)
                                              : take_imprint(layer, error);
  if (scene && !imprint)
    return FALSE;
  vkf_item_remember_text(layer, SCENE, text);
  vkf_item_remember(layer, IMPRINT, imprint);
  if (!scene)
    vkf_layer_set_view(layer, NULL);
  return TRUE;
}

gboolean vkf_layer_resembles(VkfItem layer, VkfItem model) {
  g_autoptr(GBytes) imprint = take_imprint(model, NULL);
  g_auto(VkfDrawableSource) pixels;
  return open_pixels(&pixels, layer, NULL) && imprint && vkf_imprint_resembles(imprint, &pixels.source);
}

char *vkf_layer_view(VkfItem layer) {
  return vkf_layer_has_scene(layer) ? vkf_item_recall_text(layer, VIEW) : NULL;
}

void vkf_layer_set_view(VkfItem layer, const char *view) {
  vkf_item_remember_text(layer, VIEW, view);
}

void vkf_scene_share_view(VkfScene *scene, VkfRect bounds, const VkfScene *leader, VkfRect leader_bounds) {
  vkf_scene_take(scene, leader, VKF_KEYS_VIEW | VKF_KEYS_MIRRORS);
  vkf_view_crop(scene, vkf_rect_size(leader_bounds), vkf_rect_within(bounds, leader_bounds),
                vkf_rect_size(bounds));
}
