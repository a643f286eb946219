/* The geometry of an exponential map: its levels, their rings, and which of those a frame reads.
 *
 * A depth is minus log2 of a length in the plane: of a view's height, or of a radius around the map's center.
 * Ring `b` of a level lies between the depths b and b + 1 times its `octaves`, whatever the movie, so any
 * frame can be made alone. */
#pragma once

#include "escape/scene/view.h"
#include "escape/zoom-map/abi.h"

typedef struct {
  VkfSize ring;
  double octaves;
  double outermost, innermost; /* the depths that a frame reads, less that of one of its pixels */
  double view_offset;          /* the depth of a ring's view, less that of its outer edge */
  int capacity;                /* the most rings that one frame reads */
  size_t first_texel;
} VkfMapLevel;

typedef struct {
  VkfPlace pitch;    /* of the frames' pixels */
  double pixel;      /* their mean side, in view heights */
  double reach;      /* how many of those a frame's farthest corner may be from the center */
  double first_fade; /* the radius in pixels where the second level begins */
  int view_side;     /* of a square picture of a ring's view, that is as fine as the ring */
  int count;
  VkfMapLevel levels[VKF_MAX_MAP_LEVELS];
  size_t texels;
} VkfMapLayout;

/* For frames like this one. If the map `drifts`, its center need not be theirs. FALSE if a crop leaves it far
 * outside. */
gboolean vkf_map_layout_init(VkfMapLayout *self, const VkfScene *scene, VkfSize size, gboolean drifts);

/* Whether the map reaches all corners of a frame in which its center lies at this pixel position. */
gboolean vkf_map_layout_covers(const VkfMapLayout *self, VkfSize size, double x, double y);

typedef struct {
  int first, count;
} VkfRingRange;

VkfRingRange vkf_map_level_rings(const VkfMapLevel *self, double pixel_depth);

/* The row of the level's buffer where a ring starts. */
int vkf_map_level_slot(const VkfMapLevel *self, int ring);
