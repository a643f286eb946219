/* What is kept inside GIMP: a scene with its layer, as the text of a scene file, and the settings used last.
 */
#pragma once

#include "host.h"
#include "scene/scene.h"

void vkf_layer_store_scene(VkfItem layer, const VkfScene *scene);

gboolean vkf_layer_has_scene(VkfItem layer);

/* Fails if the layer has none, or a damaged one. */
VkfScene *vkf_layer_scene(VkfItem layer, GError **error);

void vkf_layer_forget_scene(VkfItem layer);

/* These last until GIMP quits. NULL if nothing has been remembered. */
void vkf_remember(const char *name, const char *text);
char *vkf_recall(const char *name);
void vkf_remember_scene(const VkfScene *scene);
VkfScene *vkf_last_scene(void);

/* A VkfGradientFinder for GIMP's gradients. */
char *vkf_gimp_gradient(const char *name, GError **error);
