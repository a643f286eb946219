/* A Delaunay triangulation of a picture that points come and go in, and that tells what a point would gain:
 * by how much it would lower the squared error of triangles in their mean colors. It only serves to choose
 * points. */
#pragma once

#include "lowpoly/masses.h"

#include <math.h>

/* The gain of a point that cannot be added. */
#define VKF_NO_GAIN (-INFINITY)
/* That of one which would make four on a circle. The final mesh might join those the other way. */
#define VKF_UNSURE_GAIN (-G_MAXDOUBLE)

enum { VKF_TRIAL_CORNERS = 4 };

typedef struct VkfTrialMesh VkfTrialMesh;

/* Starts with the picture's corners, and has room for `most` points. `masses` is borrowed. The squared
 * distance of a cell from its triangle's center, times `compactness`, counts as error too. */
VkfTrialMesh *vkf_trial_mesh_new(const VkfMasses *masses, guint most, double compactness, GError **error);
void vkf_trial_mesh_free(VkfTrialMesh *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfTrialMesh, vkf_trial_mesh_free)

/* The corners come first. Valid until the trial changes. */
VkfPoints vkf_trial_mesh_points(const VkfTrialMesh *self);

typedef struct {
  VkfVertex corners[3];
  guint32 number;
  double error;
} VkfTrialTriangle;

/* Lists them all, fewer than twice the points, and returns how many. */
guint vkf_trial_mesh_triangles(const VkfTrialMesh *self, VkfTrialTriangle *triangles);

/* Whether it is still there. If so, the next search for a place starts in it. */
gboolean vkf_trial_mesh_enter(VkfTrialMesh *self, const VkfTrialTriangle *triangle);

/* The mean distance from a point to its neighbors. */
double vkf_trial_mesh_spacing(const VkfTrialMesh *self, guint index);

/* These are quick near the last place that was entered, tried or changed. */
double vkf_trial_mesh_gain(VkfTrialMesh *self, VkfVertex point);
/* The point must have a gain. It becomes the last. */
void vkf_trial_mesh_add(VkfTrialMesh *self, VkfVertex point);

/* The last point takes its index. FALSE, with nothing changed, if it has too many neighbors. */
gboolean vkf_trial_mesh_remove(VkfTrialMesh *self, guint index);
