#include "gimp2/stored.h"

#include "image/gradient.h"
#include "io/scene-file.h"

#include <libgimp/gimp.h>

#define STORE_NAME "vkfractal-scene"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GimpParasite, gimp_parasite_free)

void vkf_layer_store_scene(gint32 layer, const VkfScene *scene) {
  g_autofree char *text = vkf_scene_to_text(scene);
  g_autoptr(GimpParasite) parasite =
      gimp_parasite_new(STORE_NAME, GIMP_PARASITE_PERSISTENT, (guint32)strlen(text), text);
  gimp_item_attach_parasite(layer, parasite);
}

gboolean vkf_layer_has_scene(gint32 layer) {
  g_autoptr(GimpParasite) parasite = layer != -1 ? gimp_item_get_parasite(layer, STORE_NAME) : NULL;
  return parasite != NULL;
}

VkfScene *vkf_layer_scene(gint32 layer, GError **error) {
  if (!vkf_layer_has_scene(layer)) {
    vkf_fail(error, VKF_ERROR_INPUT, _("This layer holds no vkfractal scene."));
    return NULL;
  }
  g_autoptr(GimpParasite) parasite = gimp_item_get_parasite(layer, STORE_NAME);
  g_autofree char *text = g_strndup(parasite->size ? parasite->data : "", parasite->size);
  VkfScene *scene = vkf_scene_from_saved_text(text, strlen(text), error);
  g_prefix_error(error, "%s", _("The scene stored with this layer cannot be read: "));
  return scene;
}

void vkf_layer_forget_scene(gint32 layer) {
  if (vkf_layer_has_scene(layer))
    gimp_item_detach_parasite(layer, STORE_NAME);
}

void vkf_remember(const char *name, const char *text) {
  gimp_set_data(name, text, (guint32)strlen(text));
}

char *vkf_recall(const char *name) {
  size_t size = (size_t)gimp_get_data_size(name);
  g_autofree char *text = g_malloc0(size + 1);
  return size && gimp_get_data(name, text) ? g_steal_pointer(&text) : NULL;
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
  g_autofree char *active = name ? NULL : gimp_context_get_gradient();
  int count = 0;
  g_autofree double *channels = NULL;
  if (!gimp_gradient_get_uniform_samples(name ? name : active, VKF_GRADIENT_SAMPLES, FALSE, &count,
                                         &channels))
    return NULL;
  return vkf_gradient_text_from_samples((const VkfColor *)channels, (size_t)count / 4);
}
