/* Fits a movie's automatic values to all of its views, so that nothing flickers. */
#pragma once

#include "escape/render/renderer.h"

/* The iterations that views down to a depth need. A depth is minus log2 of a view's height. */
typedef struct {
  double depth;
  int iterations;
} VkfDepthLimit;

typedef struct {
  VkfRenderer *renderer;
  VkfSize size;
  const VkfScene *shallow, *deep; /* the movie's ends, aligned, with their automatic values */
  GArray
      *limits; /* if the limit is automatic, gets a VkfDepthLimit for each view near the deep end's center */
} VkfSurvey;

/* `scene` is the deep end, resolved. */
gboolean vkf_survey_run(const VkfSurvey *self, VkfScene *scene, const VkfWatch *watch, GError **error);

/* A limit with room to spare for all that lies at this depth, up to `most`. `limits` may be NULL. */
int vkf_limit_at(const GArray *limits, double depth, int most);
