/* Picks nodes of a lattice one by one, each where its weight times its distance from those before is largest.
 * So the spacing of the picked nodes follows the inverse of the weight, at any count. */
#pragma once

#include "base/array.h"
#include "base/watch.h"
#include "image/geometry.h"
#include "lowpoly/mesh.h"

extern const VkfPhase vkf_phase_points;

/* At least 1. Called once for each node. */
typedef float (*VkfNodeWeight)(int x, int y, void *data);

/* Fills an empty array with `count` different VkfVertex, or with every node if those are fewer. The corners
 * come first. */
gboolean vkf_scatter(VkfArray *points, VkfSize nodes, guint count, VkfNodeWeight weight, void *data,
                     const VkfWatch *watch, GError **error);
