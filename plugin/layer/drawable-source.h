/* The pixels under a filter's target, as a source. They keep the image's own color space. */
#pragma once

#include "image/linear.h"
#include "image/source.h"
#include "layer/target.h"

typedef struct {
  VkfSource source;
  VkfRect area; /* in the image: the part of the target that the drawable has pixels for */
  VkfImage image;
  VkfItem drawable;
  VkfItem mask; /* that hides parts of it, or VKF_NONE */
  const Babl *format;
  gboolean temporary, in_scratch_image;
} VkfDrawableSource;

/* Reads the visible image for a target without a drawable, and a mask's layer in place of the mask.
 * Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_drawable_source_init(VkfDrawableSource *self, const VkfTarget *target, GError **error);
void vkf_drawable_source_clear(VkfDrawableSource *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfDrawableSource, vkf_drawable_source_clear)
