/* A recipe's gradients, whatever they come from. A gradient setting is a key KEY that names one, with a key
 * KEY-stops that holds it. */
#pragma once

#include "kind/load.h"

/* The row KEY-stops, or NULL if `key` is no gradient setting. */
const VkfSetting *vkf_gradient_stops_row(const VkfKind *kind, const char *key);

/* Goes through the gradient settings. NULL starts, and follows the last. */
const char *vkf_next_gradient_key(const VkfKind *kind, const char *key);

/* Either may be NULL. */
const char *vkf_recipe_gradient_name(const VkfRecipe *self, const char *key);
const char *vkf_recipe_gradient_stops(const VkfRecipe *self, const char *key);

gboolean vkf_recipe_set_gradient(VkfRecipe *self, const char *key, const char *name, const char *stops,
                                 GError **error);

/* Gives the setting the gradient in a palette file. */
gboolean vkf_recipe_load_palette(VkfRecipe *self, const char *key, const char *path, const VkfLoader *loader,
                                 GError **error);

/* Unless it has its gradients' stops, takes them by name from `finder`, which may be NULL, or else from the
 * built-in gradients. */
gboolean vkf_recipe_find_gradients(VkfRecipe *self, VkfGradientFinder finder, GError **error);

/* Makes all gradients whose stops it has blend in OKLab, or in sRGB. */
void vkf_recipe_blend_gradients(VkfRecipe *self, gboolean oklab);
