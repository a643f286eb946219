/* Turns strips into a layer. The layer stays outside its image until it is complete, so a failure, or
 * GIMP killing the plug-in on Cancel, leaves the image untouched. */
#pragma once

#include "image/strips.h"
#include "scene/scene.h"

#include <libgimp/gimp.h>

/* Where a result goes. */
typedef struct {
  gint32 image;
  gint32 layer; /* to go above or be replaced; -1: on top */
  gboolean replace;
  gboolean masked; /* by the selection */
  VkfRect bounds;
} VkfTarget;

/* Looks at the image as it is now. `drawable` may be -1, a channel or a layer mask. */
gboolean vkf_target_find(VkfTarget *target, gint32 image, gint32 drawable, gboolean replace, GError **error);

/* The VKF_PIXELS_* that hold the image's precision, and their format. */
int vkf_image_pixels(gint32 image);
const Babl *vkf_pixels_format(int pixels);

typedef struct {
  VkfTarget target;
  gint32 layer;
  int pixels;    /* the VKF_PIXELS_* that it wants */
  int left, top; /* where the picture starts in the layer */
  const Babl *strip_format, *layer_format;
  GimpColorTransform *transform;
  GimpImageBaseType base_type; /* the image's, when the layer was made */
  GimpPrecision precision;
} VkfLayerSink;

/* Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_layer_sink_init(VkfLayerSink *self, const VkfTarget *target, const char *name, GError **error);

/* Strips are taken to be in the image's own color space, unless this is called before the first. */
void vkf_layer_sink_expect_srgb(VkfLayerSink *self);

/* Stores the strips' numbers as they are, whatever the image's curve and profile. May change `pixels`. */
void vkf_layer_sink_expect_data(VkfLayerSink *self);

/* A VkfStripSink whose data is the VkfLayerSink. */
gboolean vkf_layer_sink_add(const VkfStrip *strip, void *sink, GError **error);

/* Puts the layer into its image as one undo step, with `scene` or none, and returns it; or -1. If its target
 * can no longer be replaced, it is added with a warning, so that neither is lost. */
gint32 vkf_layer_sink_commit(VkfLayerSink *self, const VkfScene *scene, GError **error);

/* Deletes a layer that was not committed. */
void vkf_layer_sink_clear(VkfLayerSink *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfLayerSink, vkf_layer_sink_clear)
