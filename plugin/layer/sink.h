/* Turns strips into a layer. The layer stays outside its image until it is complete, so a failure, or
 * GIMP killing the plug-in on Cancel, leaves the image untouched. */
#pragma once

#include "call.h"
#include "image/sketch.h"
#include "layer/source-link.h"
#include "layer/target.h"

typedef struct {
  VkfTarget target;
  VkfItem layer;
  int pixels;    /* the VKF_PIXELS_* that it wants */
  int left, top; /* where the picture starts in the layer */
  const Babl *strip_format, *layer_format;
  GimpColorTransform *transform;
  GimpImageBaseType base_type; /* the image's, when the layer was made */
  GimpPrecision precision;
  VkfMosaic mosaic;    /* of the layer's pixels so far, if it is to have an imprint */
  GChecksum *checksum; /* of those too */
  size_t pixel_count;

  /* For a replaced layer. */
  GPtrArray *rendered; /* digests of pictures that are known to hold nobody's work */
  VkfItem kept;        /* its hidden copy, if it is none of those */
  gboolean warned;     /* a dialog has told the user of that copy */

  /* What else the layer gets. The sink owns the recipe, and borrows the rest, which may be left out. */
  VkfRecipe *recipe;
  VkfSourceLink link;   /* if that needs a source */
  const VkfCall *keys;  /* for its mode and opacity */
  const char *view;     /* that it shares with the target's layer */
  const char *new_name; /* for a replaced layer */
} VkfLayerSink;

/* Adds an empty layer where a new one would go, with its mask. */
VkfItem vkf_blank_layer_add(const VkfTarget *target);

/* Appends a sink with an empty layer, and makes the job paint into that. */
VkfLayerSink *vkf_layer_for_job(VkfJob *job, const VkfTarget *target, const char *name, GArray *sinks,
                                GError **error);

/* Whether the layer to be replaced lacks a digest that could show it to be as rendered. Then the caller may
 * draw its picture once more, and hand that to vkf_layer_sink_add_proof. */
gboolean vkf_layer_sink_wants_proof(const VkfLayerSink *self);
void vkf_layer_sink_add_proof(VkfLayerSink *self, const VkfLayerSink *again);

/* Puts the layers of an array of sinks into their image as one undo step, and returns the first; or VKF_NONE.
 * The first `selected` of them become the active layers; with 0, those stay. One whose target can no longer
 * be replaced is added with a warning, so that neither is lost. A replaced layer that is not exactly as
 * rendered stays beneath the new one, hidden, and one warning names all those. */
VkfItem vkf_layer_sinks_commit(GArray *sinks, guint selected, GError **error);

/* An array of VkfLayerSink. Freeing it deletes the layers that were not committed. */
GArray *vkf_layer_sinks_new(void);
