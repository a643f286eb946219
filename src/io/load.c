#include "io/load.h"

#include "io/scene-file.h"

#include <errno.h>
#include <stdio.h>

static char *read_text(const char *path, size_t *length, GError **error) {
  FILE *file = fopen(path, "rbe");
  g_autofree char *text = g_malloc(VKF_MAX_FILE_BYTES + 1);
  *length = file ? fread(text, 1, VKF_MAX_FILE_BYTES + 1, file) : 0;
  int failure = !file || ferror(file) ? errno : 0;
  if (file)
    (void)fclose(file);
  if (failure)
    vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(failure));
  else if (*length > VKF_MAX_FILE_BYTES)
    vkf_fail(error, VKF_ERROR_INPUT, _("the file is larger than the limit of %d MB"),
             VKF_MAX_FILE_BYTES >> 20);
  else if (memchr(text, '\0', *length))
    vkf_fail(error, VKF_ERROR_INPUT, _("this is not a text file in UTF-8"));
  else
    return g_steal_pointer(&text);
  return NULL;
}

VkfScene *vkf_scene_load(const char *path, GError **error) {
  size_t length = 0;
  g_autofree char *text = read_text(path, &length, error);
  size_t mark = text && length >= 3 && memcmp(text, "\ufeff", 3) == 0 ? 3 : 0;
  VkfScene *scene = text ? vkf_scene_from_text(text + mark, length - mark, error) : NULL;
  if (!scene) {
    g_autofree char *name = g_filename_display_name(path);
    g_prefix_error(error, "%s: ", name);
  }
  return scene;
}
