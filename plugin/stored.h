/* Scenes kept inside GIMP, as the text of a scene file: with a layer, and as the last one used. */
#pragma once

#include "scene/scene.h"

void vkf_layer_store_scene(gint32 layer, const VkfScene *scene);

gboolean vkf_layer_has_scene(gint32 layer);

/* Fails if the layer has none, or a damaged one. */
VkfScene *vkf_layer_scene(gint32 layer, GError **error);

void vkf_remember_scene(const VkfScene *scene);

/* NULL if none has been remembered since GIMP started. */
VkfScene *vkf_last_scene(void);

/* A VkfGradientFinder for GIMP's gradients. */
char *vkf_gimp_gradient(const char *name, GError **error);
