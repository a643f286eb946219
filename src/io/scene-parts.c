#include "io/scene-parts.h"

#include "image/stamp.h"
#include "io/png-reader.h"

/* Loads the outer gradient of a scene that has no other. */
static gboolean load_gradient(VkfScene *scene, const VkfLoader *loader, GError **error) {
  int inside = scene->inside;
  scene->inside = VKF_INSIDE_FLAT;
  gboolean loaded = vkf_scene_load_gradient(scene, loader, error);
  scene->inside = inside;
  return loaded;
}

static gboolean load_inside_gradient(VkfScene *scene, const VkfLoader *loader, GError **error) {
  vkf_scene_swap_gradients(scene);
  gboolean loaded = load_gradient(scene, loader, error);
  vkf_scene_swap_gradients(scene);
  if (!loaded && error)
    g_prefix_error(error, g_str_has_prefix((*error)->message, "gradient=") ? "inside-" : "inside-gradient=");
  return loaded;
}

static char *read_picture(const char *path, GError **error) {
  FILE *file = vkf_input_open(path, error);
  if (!file)
    return NULL;
  g_auto(VkfPng) png;
  char *pixels = vkf_png_init(&png, file, error) ? vkf_stamp_text(&png.source, error) : NULL;
  (void)fclose(file);
  return pixels;
}

static gboolean load_picture(VkfScene *scene, const VkfLoader *loader, GError **error) {
  if (!scene->trap_image) {
    if (loader->warnings)
      g_ptr_array_add(loader->warnings, g_strdup(_("trap=image has no picture; add trap-image=FILE")));
    return TRUE;
  }
  if (loader->files)
    g_array_append_vals(loader->files, &(VkfLoadedFile){g_strdup(scene->trap_image)}, 1);
  scene->trap_pixels = read_picture(scene->trap_image, error);
  if (!scene->trap_pixels) {
    vkf_blame_file(error, scene->trap_image);
    g_prefix_error(error, "trap-image=");
    return FALSE;
  }
  /* A scene that is passed on should not tell where its maker keeps files. */
  char *name = g_filename_display_basename(scene->trap_image);
  g_free(scene->trap_image);
  scene->trap_image = name;
  return TRUE;
}

gboolean vkf_scene_load_parts(VkfScene *scene, const VkfLoader *loader, GError **error) {
  return load_gradient(scene, loader, error) &&
         (!vkf_scene_has_inside_gradient(scene) || load_inside_gradient(scene, loader, error)) &&
         (!vkf_scene_has_picture(scene) || scene->trap_pixels || load_picture(scene, loader, error));
}
