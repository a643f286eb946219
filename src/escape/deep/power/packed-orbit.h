/* An orbit's points in a few bytes each. Each is predicted from the one before, in doubles, and only where
 * that would be off is a waypoint stored. One thread may add steps while any others read them. */
#pragma once

#include "base/error.h"
#include "escape/deep/power/power-step.h"

typedef struct VkfRoute VkfRoute;

/* Each point is right to 44 bits, and where the formula folds, so is each of its parts. */
typedef struct {
  VkfWidePoint z;
  VkfWidePoint raised; /* z^p, only for formulas that fold it; at the last step, only roughly */
  gboolean grazes;     /* the escape radius R, so that the gap is given */
  VkfWide gap;         /* R^2 - |Z|^2 */
} VkfRouteStep;

/* Starts as zeros. */
typedef struct {
  guint step, waypoint;
  double re, im; /* the prediction */
} VkfRouteCursor;

VkfRoute *vkf_route_new(VkfRule rule, VkfWidePoint c);
VkfRoute *vkf_route_ref(VkfRoute *self);
void vkf_route_unref(VkfRoute *self);

/* For one step, which is then added in this order: z^p of the point before, if the formula folds that; the
 * point; and its gap, if it has one. */
gboolean vkf_route_make_room(VkfRoute *self, GError **error);
void vkf_route_add_raised(VkfRoute *self, VkfWidePoint raised);
void vkf_route_add_point(VkfRoute *self, VkfWidePoint z);
void vkf_route_add_gap(VkfRoute *self, VkfWide gap);

/* Shows readers the steps added so far. While it `grows`, they wait at the end for more. */
void vkf_route_publish(VkfRoute *self, gboolean grows);

/* Gives up to `room` steps, and none past step `last`. Returns how many: 0 at the end. */
guint vkf_route_read(VkfRoute *self, VkfRouteCursor *cursor, guint last, VkfRouteStep *steps, guint room);
