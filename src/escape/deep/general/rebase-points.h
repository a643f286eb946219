/* The points of a typed formula to whose orbits a point can rebase: its critical points, or failing those its
 * start. */
#pragma once

#include "escape/deep/general/critical.h"

typedef struct {
  gboolean is_there;
  mpc_t point;
  VkfWideComplex rough;
  double order; /* the power to which the first step raises an offset */
} VkfAnchor;

typedef struct {
  VkfWalker *walker; /* borrowed, and moved */
  VkfAnchor each[VKF_MAX_ANCHORS];
  int count; /* without the far one */
  gboolean home_is_start;
  int searches_left;
} VkfAnchors;

/* Finds those around the start and the origin. */
void vkf_anchors_init(VkfAnchors *self, VkfWalker *walker, mpfr_prec_t bits);
void vkf_anchors_clear(VkfAnchors *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfAnchors, vkf_anchors_clear)

/* If `orbit` has looked at a step so flat that an unknown critical point must be close, adds that. */
gboolean vkf_anchors_discover(VkfAnchors *self, const VkfWalker *orbit);

/* The index of the anchor that is nearest to the orbit's point, and that point as seen from it. */
int vkf_anchors_nearest(const VkfAnchors *self, const VkfWalker *orbit, VkfWideComplex *gap);

/* Whether floats cannot give such a gap well. */
static inline gboolean vkf_anchor_is_blurred(const VkfAnchor *self, VkfWideComplex gap) {
  return gap.e < self->rough.e - 2;
}
