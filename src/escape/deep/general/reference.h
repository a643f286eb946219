/* A chart: all that the deep kernel needs of one reference point of a typed formula. That is the point's own
 * track, and the track from each anchor at each position of a hybrid. See docs/deep-zoom.md. */
#pragma once

#include "escape/deep/table.h"

typedef struct {
  GBytes *texels;
  guint steps, skips;
  guint longest;  /* of the tracks; spec.max_steps if one was still open */
  guint hopeless; /* the iteration limit past which a search for one should not go */
} VkfChart;

/* For the point at `place` of the scene's view. Its own track goes on until a view that is `closer_bits`
 * smaller would have no more use for it. */
gboolean vkf_chart_build(VkfChart *self, const VkfScene *scene, VkfPlace place, int closer_bits,
                         const VkfTableSpec *spec, const VkfWatch *watch, GError **error);

/* A point is interior once the derivative by an earlier state has fallen below 2 to this. */
int vkf_interior_exponent(const VkfScene *scene, const VkfProgram *program);
