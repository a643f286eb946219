/* A picture reduced to about a million pixels: enough to find its edges, and for a preview. */
#pragma once

#include "image/linear.h"
#include "image/source.h"

typedef struct {
  VkfSize full_size, size;
  int factor; /* each cell is the mean of so many pixels squared; the last ones may have fewer */
  VkfLinear *cells;
} VkfSketch;

VkfSketch *vkf_sketch_new(const VkfSource *source, const VkfWatch *watch, GError **error);
void vkf_sketch_free(VkfSketch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfSketch, vkf_sketch_free)
