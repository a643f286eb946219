/* Draws again the samples that report their own spoiling, from references among them.
 *
 * The image is a grid of small cells, and a cell is always mended whole, with every sample that its pixels
 * could take. So what becomes of a sample depends on the plan alone, and not on tiles, regions or
 * antialiasing's choices. */
#pragma once

#include "escape/render/sampler.h"

typedef struct {
  VkfSampler sampler; /* for the plans with those references */
  VkfBuffer *samples, *pixels;
  GHashTable *mended; /* from a sample's position to its VkfSample */
  guint references;   /* made so far */
} VkfMender;

void vkf_mender_init(VkfMender *self, VkfGpu *gpu);
void vkf_mender_clear(VkfMender *self);

/* Call it for each new tile or plan. */
void vkf_mender_forget(VkfMender *self);

/* For a batch that `sampler` has just run. */
gboolean vkf_mender_mend(VkfMender *self, VkfSampler *sampler, const VkfBatch *batch, const VkfWatch *watch,
                         GError **error);
