/* From a picture to colored triangles: what the command line and the plug-in both do. */
#pragma once

#include "image/source.h"
#include "lowpoly/delaunay.h"
#include "lowpoly/paint.h"
#include "lowpoly/points.h"

typedef struct {
  const VkfStyle *style;
  VkfStyleFiles files;
  const VkfSource *source; /* NULL: only triangulate the file's points */
  GPtrArray *gpus;
} VkfLowpolyJob;

typedef struct {
  VkfMesh *mesh;
  VkfFacets *facets;
  double point_seconds, color_seconds;
  VkfDelaunayStats stats;
} VkfLowpoly;

/* Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_lowpoly_init(VkfLowpoly *self, const VkfLowpolyJob *job, const VkfWatch *watch, GError **error);
void vkf_lowpoly_clear(VkfLowpoly *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfLowpoly, vkf_lowpoly_clear)

gboolean vkf_lowpoly_check_size(VkfSize size, GError **error);
