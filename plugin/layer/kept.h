/* The hidden layer that stays beneath a redrawn one, when that may have held somebody's work. */
#pragma once

#include "host.h"

/* Not yet in the image; or VKF_NONE. It is a copy, since the new layer takes the old one's tattoo, and Undo
 * would not give that back. */
VkfItem vkf_kept_layer_new(VkfItem layer);

/* Whether it is such a layer, and still hidden. */
gboolean vkf_layer_is_kept(VkfItem layer);

void vkf_kept_layer_forget(VkfItem layer);
