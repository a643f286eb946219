/* The path of a view's center and zoom between two scenes, at any depth.
 *
 * It is that of van Wijk and Nuij, "Smooth and efficient zooming and panning" (2003): the shortest as the eye
 * measures it, at a steady speed. It backs away until both places are near, and the goal drifts to the middle
 * as it dives. */
#pragma once

#include "escape/scene/view.h"

typedef struct {
  const VkfScene *from, *to; /* borrowed */
  gboolean drifts;           /* their centers differ */
  double apex;               /* log10 of the lowest zoom on the way */
  /* If it drifts, the path is a half circle over the line between the centers. These are its ends, along
   * that. */
  mpfr_t first, last;
} VkfFlight;

void vkf_flight_init(VkfFlight *self, const VkfScene *from, const VkfScene *to);
void vkf_flight_clear(VkfFlight *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfFlight, vkf_flight_clear)

/* By how many powers of ten the zoom falls and rises in all. */
double vkf_flight_decades(const VkfFlight *self);

/* How far the center of `other` lies from that of `view`, in the heights of that. */
double vkf_heights_to_center(const VkfScene *view, const VkfScene *other);

/* To the digit, so that one reference orbit serves both. */
gboolean vkf_scenes_share_center(const VkfScene *a, const VkfScene *b);

/* Sets the scene's center and zoom to those after `step` of `steps`. A center that no eye could tell from an
 * end's is that end's own. */
void vkf_flight_place(const VkfFlight *self, VkfScene *scene, double step, double steps);
