/* Scene files (.vkf). The same text is stored with layers. */
#pragma once

#include "escape/scene/scene.h"

#define VKF_SCENE_FORMAT 2
/* Of the text chunk that holds a PNG's scene. */
#define VKF_PNG_KEYWORD "vkfractal"
#define VKF_PNG_REGION_KEYWORD "vkfractal-region"

/* Missing keys take their defaults. `text` is UTF-8. */
VkfScene *vkf_scene_from_text(const char *text, size_t length, GError **error);

/* The same for the text of a resolved scene that nobody edits: if keys are missing, it has been cut short. */
VkfScene *vkf_scene_from_saved_text(const char *text, size_t length, GError **error);

/* Resolve the scene first, so that it gives the same picture in later releases. */
char *vkf_scene_to_text(const VkfScene *scene);

/* Replaces the file in one step, or leaves it as it was. */
gboolean vkf_scene_save(const VkfScene *scene, const char *path, GError **error);

/* Whether a line starts the group of a scene, be the rest good or bad. */
gboolean vkf_text_has_scene(const char *text);
