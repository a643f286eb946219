/* Fits a movie's automatic values to all of its views, so that nothing flickers. */
#pragma once

#include "escape/zoom-map/map.h"

typedef struct {
  VkfRenderer *renderer;
  VkfSize size;
  const VkfScene *shallow, *deep; /* the movie's ends, aligned, with their automatic values */
  GArray *limits; /* for an automatic limit, gets a VkfDepthLimit for each view near the deep end's center */
} VkfSurvey;

/* `scene` is the deep end, resolved. */
gboolean vkf_survey_run(const VkfSurvey *self, VkfScene *scene, const VkfWatch *watch, GError **error);
