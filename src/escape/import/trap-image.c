#include "escape/import/trap-image.h"

#include "escape/scene/trap-picture.h"
#include "io/picture-reader.h"

static char *read_picture(const char *path, GError **error) {
  g_auto(VkfPicture) picture;
  return vkf_picture_init(&picture, path, error) ? vkf_trap_picture_text(&picture.source, error) : NULL;
}

gboolean vkf_scene_load_picture(VkfScene *scene, const VkfLoader *loader, GError **error) {
  if (!vkf_scene_has_picture(scene) || scene->trap_pixels)
    return TRUE;
  if (!scene->trap_image) {
    if (loader->warnings)
      g_ptr_array_add(loader->warnings, g_strdup(_("trap=image has no picture; add trap-image=FILE")));
    return TRUE;
  }
  vkf_loader_note_file(loader, scene->trap_image);
  scene->trap_pixels = read_picture(scene->trap_image, error);
  if (!scene->trap_pixels) {
    g_prefix_error(error, "trap-image=");
    return FALSE;
  }
  /* A scene that is passed on should not tell where its maker keeps files. */
  char *name = g_filename_display_basename(scene->trap_image);
  g_free(scene->trap_image);
  scene->trap_image = name;
  return TRUE;
}
