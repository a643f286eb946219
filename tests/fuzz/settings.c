/* Any text, as a settings string and as a scene file, is refused with a message or survives being saved. */
#include "io/request.h"
#include "io/scene-file.h"
#include "scene/gradient.h"
#include "scene/view.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(VkfScene *scene, const GError *error) {
  g_assert((scene == NULL) == (error != NULL));
  if (!scene)
    return;
  vkf_view_fit(scene, (VkfSize){640, 360});
  g_autofree char *text = vkf_scene_to_text(scene);
  g_autoptr(VkfScene) again = vkf_scene_from_text(text, strlen(text), NULL);
  g_assert(again && vkf_settings_compare(&vkf_scene_settings, scene, again) == VKF_STAGE_NONE);
  g_autoptr(VkfGradient) gradient =
      scene->gradient_stops ? vkf_gradient_parse(scene->gradient_stops, NULL) : NULL;
  for (int i = 0; gradient && i <= 8; i++)
    g_assert(vkf_gradient_at(gradient, i / 8.0).rgba[0] < 1.001);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = g_strndup((const char *)data, size);
  g_autoptr(GError) error = NULL;
  g_autoptr(VkfScene) scene = vkf_scene_from_text(text, strlen(text), &error);
  check(scene, error);
  g_clear_error(&error);

  /* The fuzzer must not open files by chance. */
  g_auto(VkfRequest) request = vkf_request_new(TRUE);
  g_auto(GStrv) words = NULL;
  g_shell_parse_argv(text, NULL, &words, NULL);
  for (char **word = words; word && *word && !error; word++)
    if (g_ascii_strncasecmp(*word, "load=", strlen("load=")) != 0)
      vkf_request_apply_word(&request, *word, &error);
  check(error ? NULL : request.scene, error);
  return 0;
}
