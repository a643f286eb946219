/* The points of a general formula to whose orbits a point can rebase: its critical points, or failing those
 * its start. */
#pragma once

#include "escape/deep/general/critical.h"

typedef struct {
  gboolean is_there;
  mpc_t point;
  VkfWideComplex rough;
  double order; /* the power to which the first step raises an offset */
} VkfRebasePoint;

typedef struct {
  VkfFormulaStep *step; /* borrowed, and moved */
  VkfRebasePoint each[VKF_MAX_REBASE_POINTS];
  int count; /* without the far one */
  gboolean home_is_start;
  int searches_left;
} VkfRebasePoints;

/* Finds those around the start and the origin. */
void vkf_rebase_points_init(VkfRebasePoints *self, VkfFormulaStep *step, mpfr_prec_t bits);
void vkf_rebase_points_clear(VkfRebasePoints *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfRebasePoints, vkf_rebase_points_clear)

/* If `orbit` has looked at a step so flat that an unknown critical point must be close, adds that. */
gboolean vkf_rebase_points_discover(VkfRebasePoints *self, const VkfFormulaStep *orbit);

/* The rebase point that is nearest to an orbit's point, and that point as seen from it. */
typedef struct {
  int index;
  gboolean is_blurred; /* floats cannot give the gap well */
  VkfWideComplex gap;
} VkfNearest;

VkfNearest vkf_rebase_points_nearest(const VkfRebasePoints *self, const VkfFormulaStep *orbit);
