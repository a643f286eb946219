/* The scenes between two others, key by key. The center and the zoom are a flight's: see flight.h. */
#pragma once

#include "escape/scene/scene.h"

/* Makes two scenes differ only in what can be blended or is measured. Otherwise `leader` wins, with a line in
 * `warnings`. Fails if they are different fractals. */
gboolean vkf_scenes_align(VkfScene *leader, VkfScene *other, GString *warnings, GError **error);

/* For aligned scenes. Automatic values, the center and the zoom are those of `from`. */
VkfScene *vkf_scenes_blend(const VkfScene *from, const VkfScene *to, double share);

/* Whether they differ only by whole turns, of angles or of gradients. */
gboolean vkf_scenes_look_alike(const VkfScene *a, const VkfScene *b);
