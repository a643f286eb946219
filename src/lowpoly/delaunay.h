/* The exact Delaunay triangulation, in compute shaders. */
#pragma once

#include "base/watch.h"
#include "gpu/gpu.h"
#include "lowpoly/mesh.h"

typedef struct {
  const VkfGpu *gpu;            /* that did the work */
  double sort, merge, readback; /* in seconds, without compiling */
} VkfDelaunayStats;

/* Triangulates on the first of `gpus` that does not fail. The points must pass vkf_points_check; repeats
 * count once. The mesh depends only on the set of points, not on their order or on the device. */
VkfMesh *vkf_delaunay(GPtrArray *gpus, VkfPoints points, VkfDelaunayStats *stats, const VkfWatch *watch,
                      GError **error);
