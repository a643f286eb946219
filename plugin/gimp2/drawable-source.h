/* The pixels under a filter's target, as a source. They keep the image's own color space. */
#pragma once

#include "gimp2/layer-sink.h"
#include "image/linear.h"
#include "image/source.h"

typedef struct {
  VkfSource source;
  VkfRect area; /* in the image: the part of the target that the drawable has pixels for */
  gint32 drawable;
  gint32 mask; /* that hides parts of it, or -1 */
  gboolean temporary;
} VkfDrawableSource;

/* Reads the visible image if `drawable` is -1, and a mask's layer in place of the mask.
 * Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_drawable_source_init(VkfDrawableSource *self, const VkfTarget *target, gint32 drawable,
                                  GError **error);
void vkf_drawable_source_clear(VkfDrawableSource *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfDrawableSource, vkf_drawable_source_clear)
