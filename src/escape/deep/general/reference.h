/* All that the general deep kernel needs of one reference: that point's own track, and the track from each
 * rebase point at each position of a hybrid. See docs/deep-zoom.md. */
#pragma once

#include "escape/deep/table.h"

/* For the point at `place` of the scene's view. Its own track goes on until a view that is `closer_bits`
 * smaller would have no more use for it. On failure it has no texels. */
gboolean vkf_general_reference(VkfReference *self, const VkfScene *scene, const VkfProgram *program,
                               VkfPlace place, int closer_bits, const VkfTableSpec *spec,
                               const VkfWatch *watch, GError **error);

/* A point is interior once the derivative by an earlier state has fallen below 2 to this. */
int vkf_interior_exponent(const VkfScene *scene, const VkfProgram *program);
