/* An exponential map: the plane around one point in log-polar rings, from which frames at any zoom and
 * rotation are resampled. It keeps only the rings that the last frame read. docs/movies.md describes it. */
#pragma once

#include "escape/render/renderer.h"

typedef struct VkfMap VkfMap;

/* The iterations that views down to a depth need. A depth is minus log2 of a view's height. */
typedef struct {
  double depth;
  int iterations;
} VkfDepthLimit;

/* All is borrowed for the map's life. */
typedef struct {
  const VkfScene *scene; /* resolved; at the map's center, and as deep as any frame */
  VkfSize size;          /* of the frames */
  const GArray *limits;  /* of VkfDepthLimit, for the rings; or NULL */
  gboolean drifts;       /* frames have other centers */
  gboolean turns;        /* or rotations */
  gboolean is_repainted; /* or colors */
  gboolean has_relief;   /* in any frame */
} VkfMapSpec;

/* Why frames of this scene cannot come from a map, translated; or NULL. */
const char *vkf_map_obstacle(const VkfMapSpec *spec);

/* A text that differs for specs whose maps do. */
char *vkf_map_describe(const VkfMapSpec *spec);

/* On the renderer's first device; fails if that cannot hold it. Takes no memory yet. */
VkfMap *vkf_map_new(const VkfRenderer *renderer, const VkfMapSpec *spec, GError **error);
void vkf_map_free(VkfMap *self);

/* Whether a frame lies close enough to the map's center. */
gboolean vkf_map_covers(const VkfMapSpec *spec, const VkfScene *frame);

/* As vkf_renderer_run, for a frame that it covers. Progress starts again with each ring. */
gboolean vkf_map_run(VkfMap *self, VkfRenderer *renderer, const VkfRenderJob *job, const VkfWatch *watch,
                     GError **error);
