/* Where a filter's result goes. */
#pragma once

#include "host.h"
#include "image/geometry.h"

typedef struct {
  VkfImage image;
  VkfItem drawable; /* as given: a layer, a mask, a channel or VKF_NONE */
  VkfItem layer;    /* to go above or be replaced; VKF_NONE: on top */
  gboolean replace;
  gboolean into_channel; /* the drawable itself takes the result; `layer` is that of a mask */
  gboolean masked;       /* by the selection */
  VkfRect bounds;
} VkfTarget;

/* Looks at the image as it is now. */
gboolean vkf_target_find(VkfTarget *target, VkfImage image, VkfItem drawable, gboolean replace,
                         GError **error);

gboolean vkf_target_find_channel(VkfTarget *target, VkfImage image, VkfItem drawable, GError **error);

/* A VkfTarget for each of `drawables`, from the top of the stack down; for none, the one on top. */
GArray *vkf_targets_find(VkfImage image, const GArray *drawables, gboolean replace, GError **error);

/* A deleted layer stays valid for as long as Undo could bring it back. */
gboolean vkf_image_has_layer(VkfImage image, VkfItem layer);

/* Of VkfItem: those in groups too, and the groups. */
GArray *vkf_image_layers(VkfImage image);

/* Its counterpart in a duplicate of its image, where tattoos differ. */
VkfItem vkf_layer_in_duplicate(VkfItem layer, VkfImage duplicate);

/* On the canvas. */
VkfRect vkf_item_bounds(VkfItem drawable);
