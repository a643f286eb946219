/* What every reader must leave behind. */
#pragma once

#include "../support/scenes.h"
#include "escape/scene/view.h"
#include "image/gradient.h"
#include "kind/recipe-file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void check_scene(VkfScene *scene, const GError *error) {
  g_assert((scene == NULL) == (error != NULL));
  if (!scene)
    return;
  vkf_view_fit(scene, (VkfSize){640, 360});
  g_autofree char *text = vkf_recipe_to_text(&scene->recipe);
  g_autoptr(VkfScene) again = scene_from_text(text, strlen(text), NULL);
  g_assert(again);
  g_autofree char *text_again = vkf_recipe_to_text(&again->recipe);
  g_assert(g_str_equal(text, text_again));
  g_autoptr(VkfGradient) gradient =
      scene->gradient_stops ? vkf_gradient_parse(scene->gradient_stops, NULL) : NULL;
  for (int i = 0; gradient && i <= 8; i++)
    g_assert(vkf_gradient_at(gradient, i / 8.0).rgba[0] < 1.001);
}
