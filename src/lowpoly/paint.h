/* Paints facets and their outlines. */
#pragma once

#include "image/strips.h"
#include "lowpoly/facets.h"

typedef struct {
  const VkfFacets *facets;
  const VkfStyle *style; /* for its outline */
  VkfSize size;          /* the facets are scaled to it */
  int pixels;            /* VKF_PIXELS_* */
  VkfStripSink sink;     /* called top to bottom, on the calling thread */
  void *sink_data;
  VkfRect region; /* empty means all */
} VkfPaintJob;

gboolean vkf_facets_paint(const VkfPaintJob *job, const VkfWatch *watch, GError **error);
