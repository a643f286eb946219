/* From a picture to colored triangles. The plan is for the kind's rendering, as is the renderer. */
#pragma once

#include "kind/kind.h"
#include "lowpoly/delaunay.h"
#include "lowpoly/facets.h"

typedef struct {
  VkfStyle *style;
  VkfSize size;
  int pixels;
  VkfMesh *mesh;
  VkfFacets *facets; /* NULL for a job without a source, which only triangulates the file's points */
  double point_seconds, color_seconds;
  VkfDelaunayStats stats;
} VkfLowpolyPlan;

void vkf_lowpoly_plan_free(VkfLowpolyPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfLowpolyPlan, vkf_lowpoly_plan_free)

void *vkf_lowpoly_open(GPtrArray *gpus);
void vkf_lowpoly_close(void *renderer);
void *vkf_lowpoly_plan(void *renderer, const VkfJob *job, const VkfWatch *watch, GError **error);
gboolean vkf_lowpoly_paint(void *renderer, const void *plan, const VkfJob *job, const VkfWatch *watch,
                           GError **error);

/* The very mesh of the final picture, colored from the sketch. It keeps what the next one can use again. */
gboolean vkf_lowpoly_preview(void *renderer, const VkfPreviewJob *job, const VkfPassSink *sink,
                             const VkfWatch *watch, GError **error);

gboolean vkf_lowpoly_check_size(VkfSize size, GError **error);
