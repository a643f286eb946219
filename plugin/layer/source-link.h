/* How a layer of a kind that needs a source remembers its settings, and the drawable that it was made from.
 */
#pragma once

#include "host.h"
#include "kind/kind.h"

typedef struct {
  VkfItem source; /* VKF_NONE if it is not in the image */
  VkfRect bounds; /* in the image: the part of the source that the layer shows */
} VkfSourceLink;

/* Returns the settings, or NULL if they are damaged. `self` is filled in either way. */
char *vkf_source_link_read(VkfSourceLink *self, const VkfKind *kind, VkfItem layer, GError **error);

/* Within an undo group, since it also marks the source. */
void vkf_source_link_write(const VkfSourceLink *self, const VkfRecipe *recipe, VkfItem layer);
