/* Holds the texels of an exponential map on a device, and runs shaders/escape/zoom-map/resample.comp on them.
 */
#pragma once

#include "escape/render/renderer.h"
#include "escape/zoom-map/abi.h"

typedef struct VkfResampler VkfResampler;

/* On the renderer's first device. The renderer may paint while this is filled. */
VkfResampler *vkf_resampler_new(const VkfRenderer *renderer, GError **error);
void vkf_resampler_free(VkfResampler *self);

size_t vkf_resampler_most_texels(const VkfResampler *self);

/* Texels that were stored may be lost. */
gboolean vkf_resampler_reserve(VkfResampler *self, size_t texels, GError **error);
gboolean vkf_resampler_store(VkfResampler *self, size_t first_texel, const void *texels, size_t count,
                             GError **error);

typedef struct {
  const VkfRenderJob *job; /* of the frame, with a resolved scene */
  gboolean holds_samples;
  VkfResamplePush push; /* but for the tile */
  VkfLevelWindow windows[VKF_MAX_MAP_LEVELS];
} VkfResampling;

gboolean vkf_resampler_run(VkfResampler *self, const VkfResampling *resampling, const VkfWatch *watch,
                           GError **error);
