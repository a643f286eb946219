/* A scene's gradients, whatever they come from. A gradient setting is a key KEY that names one, with a key
 * KEY-stops that holds it. */
#pragma once

#include "kind/load.h"

/* The row KEY-stops, or NULL if `key` is no gradient setting. */
const VkfSetting *vkf_gradient_stops_row(const char *key);

/* Either may be NULL. */
const char *vkf_scene_gradient_name(const VkfScene *scene, const char *key);
const char *vkf_scene_gradient_stops(const VkfScene *scene, const char *key);

gboolean vkf_scene_set_gradient(VkfScene *scene, const char *key, const char *name, const char *stops,
                                GError **error);

/* Gives the setting the gradient in a palette file. */
gboolean vkf_scene_load_palette(VkfScene *scene, const char *key, const char *path, const VkfLoader *loader,
                                GError **error);

/* Makes sure that the scene has its gradients' stops, be they named by a palette file, a list of colors, or
 * a name that the loader's finder or we know. */
gboolean vkf_scene_load_gradient(VkfScene *scene, const VkfLoader *loader, GError **error);

/* Makes all gradients whose stops the scene has blend in OKLab, or in sRGB. */
void vkf_scene_blend_gradients(VkfScene *scene, gboolean oklab);
