#include "kind/gradients.h"

#include "escape/scene/stops.h"
#include "image/gradient.h"

const VkfSetting *vkf_gradient_stops_row(const char *key) {
  g_autofree char *stops_key = g_strconcat(key, "-stops", NULL);
  return vkf_settings_find(&vkf_scene_settings, stops_key);
}

const char *vkf_scene_gradient_name(const VkfScene *scene, const char *key) {
  return VKF_SETTING_MEMBER(char *, vkf_settings_find(&vkf_scene_settings, key), scene);
}

const char *vkf_scene_gradient_stops(const VkfScene *scene, const char *key) {
  return VKF_SETTING_MEMBER(char *, vkf_gradient_stops_row(key), scene);
}

gboolean vkf_scene_set_gradient(VkfScene *scene, const char *key, const char *name, const char *stops,
                                GError **error) {
  return vkf_scene_set(scene, key, name, error) &&
         vkf_scene_set(scene, vkf_gradient_stops_row(key)->key, stops, error);
}

gboolean vkf_scene_load_palette(VkfScene *scene, const char *key, const char *path, const VkfLoader *loader,
                                GError **error) {
  g_autoptr(VkfScene) palette = vkf_scene_load(path, NULL, loader, error);
  return palette && vkf_scene_find_gradient(palette, loader->finder, error) &&
         vkf_scene_set_gradient(scene, key, palette->gradient, palette->gradient_stops, error);
}

/* Leaves a name for vkf_scene_find_gradient. */
static gboolean load_file_or_list(VkfScene *scene, const char *key, const VkfLoader *loader, GError **error) {
  const char *name = vkf_scene_gradient_name(scene, key);
  if (!name || vkf_scene_gradient_stops(scene, key))
    return TRUE;
  if (vkf_file_is_palette(name))
    return vkf_scene_load_palette(scene, key, name, loader, error);
  g_autoptr(GError) not_a_list = NULL;
  g_autofree char *stops = vkf_gradient_text_from_list(name, &not_a_list);
  if (stops)
    return vkf_scene_set_gradient(scene, key, VKF_CUSTOM_GRADIENT, stops, error);
  /* One of GIMP's may be called "Sunset #2". */
  if (!strchr(name, '#') || (loader->finder && (stops = loader->finder(name, NULL))))
    return TRUE;
  g_autofree char *shown = vkf_excerpt(name);
  return vkf_fail(error, VKF_ERROR_INPUT, "%s=%s: %s", key, shown, not_a_list->message);
}

gboolean vkf_scene_load_gradient(VkfScene *scene, const VkfLoader *loader, GError **error) {
  for (size_t i = 0; i < vkf_scene_settings.count; i++) {
    const char *key = vkf_scene_settings.rows[i].key;
    if (vkf_gradient_stops_row(key) && !load_file_or_list(scene, key, loader, error))
      return FALSE;
  }
  return vkf_scene_find_gradient(scene, loader->finder, error);
}

void vkf_scene_blend_gradients(VkfScene *scene, gboolean oklab) {
  for (size_t i = 0; i < vkf_scene_settings.count; i++) {
    const VkfSetting *row = vkf_gradient_stops_row(vkf_scene_settings.rows[i].key);
    const char *before = row ? VKF_SETTING_MEMBER(char *, row, scene) : NULL;
    g_autoptr(VkfGradient) gradient = before ? vkf_gradient_parse(before, NULL) : NULL;
    if (!gradient || gradient->blend.oklab == oklab)
      continue;
    g_autofree char *after = vkf_gradient_text(
        gradient->stops, gradient->count, (VkfBlend){gradient->blend.smooth, oklab, gradient->blend.eased});
    vkf_scene_set(scene, row->key, after, NULL);
  }
}
