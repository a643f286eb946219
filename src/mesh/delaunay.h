/* The exact Delaunay triangulation, in compute shaders. */
#pragma once

#include "gpu/gpu.h"
#include "mesh/mesh.h"

/* In seconds, without compiling. Each call adds to them. */
typedef struct {
  double sort, merge, readback;
} VkfDelaunayTimes;

/* Triangulates an array of VkfVertex; repeated points count once. The mesh depends only on the set of
 * points, not on their order or on the device. */
VkfMesh *vkf_delaunay(VkfGpu *gpu, const GArray *points, VkfDelaunayTimes *times, const VkfWatch *watch,
                      GError **error);
