#include "stored.h"

#include "image/gradient.h"
#include "io/scene-file.h"

#define STORE_NAME "vkfractal-scene"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GimpParasite, gimp_parasite_free)

static char *text_of(const GimpParasite *parasite) {
  return g_strndup(parasite->size ? parasite->data : "", parasite->size);
}

void vkf_layer_store_scene(VkfItem layer, const VkfScene *scene) {
  g_autofree char *text = vkf_scene_to_text(scene);
  g_autoptr(GimpParasite) parasite =
      gimp_parasite_new(STORE_NAME, GIMP_PARASITE_PERSISTENT, (guint32)strlen(text), text);
  gimp_item_attach_parasite(layer, parasite);
}

gboolean vkf_layer_has_scene(VkfItem layer) {
  g_autoptr(GimpParasite) parasite = layer != VKF_NONE ? gimp_item_get_parasite(layer, STORE_NAME) : NULL;
  return parasite != NULL;
}

VkfScene *vkf_layer_scene(VkfItem layer, GError **error) {
  if (!vkf_layer_has_scene(layer)) {
    vkf_fail(error, VKF_ERROR_INPUT, _("This layer holds no vkfractal scene."));
    return NULL;
  }
  g_autoptr(GimpParasite) parasite = gimp_item_get_parasite(layer, STORE_NAME);
  g_autofree char *text = text_of(parasite);
  VkfScene *scene = vkf_scene_from_saved_text(text, strlen(text), error);
  g_prefix_error(error, "%s", _("The scene stored with this layer cannot be read: "));
  return scene;
}

void vkf_layer_forget_scene(VkfItem layer) {
  if (vkf_layer_has_scene(layer))
    gimp_item_detach_parasite(layer, STORE_NAME);
}

void vkf_remember(const char *name, const char *text) {
  g_autoptr(GimpParasite) parasite = gimp_parasite_new(name, 0, (guint32)strlen(text), text);
  gimp_attach_parasite(parasite);
}

char *vkf_recall(const char *name) {
  g_autoptr(GimpParasite) parasite = gimp_get_parasite(name);
  return parasite ? text_of(parasite) : NULL;
}

void vkf_remember_scene(const VkfScene *scene) {
  g_autofree char *text = vkf_scene_to_text(scene);
  vkf_remember(STORE_NAME, text);
}

VkfScene *vkf_last_scene(void) {
  g_autofree char *text = vkf_recall(STORE_NAME);
  return text ? vkf_scene_from_text(text, strlen(text), NULL) : NULL;
}

char *vkf_gimp_gradient(const char *name, G_GNUC_UNUSED GError **error) {
  g_autofree VkfColor *samples = vkf_host_gradient_samples(name, VKF_GRADIENT_SAMPLES);
  return samples ? vkf_gradient_text_from_samples(samples, VKF_GRADIENT_SAMPLES) : NULL;
}
