/* What a layer remembers: its recipe, a thumbnail by which to follow crops, scales and paint, and with which
 * layers it shares its view. */
#pragma once

#include "image/imprint.h"
#include "kind/kind.h"
#include "layer/target.h"

typedef struct {
  VkfRecipe *recipe; /* cropped to what the layer shows now, if its kind has viewing */
  VkfRect bounds;
  VkfRecipe *drawn;       /* as it was rendered */
  VkfFinding finding;     /* of the layer in that picture */
  gboolean lacks_imprint; /* so nothing is known of crops or paint */
} VkfRecord;

/* NULL for an ordinary layer, and for VKF_NONE. */
const VkfKind *vkf_layer_kind(VkfItem layer);

/* Fails if the layer has no record of this kind, or a damaged one. Clear `self` afterward either way. */
gboolean vkf_record_read(VkfRecord *self, const VkfKind *kind, VkfItem layer, GError **error);
void vkf_record_clear(VkfRecord *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfRecord, vkf_record_clear)

/* For a layer whose pixels have just been rendered from `recipe`. Unless `pixels` has them, as from
 * vkf_imprint_start, they are read from the layer. A recipe that needs a source is left to its source link.
 */
gboolean vkf_record_write(VkfItem layer, const VkfRecipe *recipe, const VkfMosaic *pixels, GError **error);

/* Whether `layer` shows the whole picture that `model` has, unpainted. */
gboolean vkf_layer_resembles(VkfItem layer, VkfItem model);

/* The hidden layer that stays beneath a redrawn one, when that may have held somebody's work. Not yet in the
 * image; or VKF_NONE. It is a copy, since the new layer takes the old one's tattoo, and Undo would not give
 * that back. */
VkfItem vkf_kept_layer_new(VkfItem layer);

/* Whether it is such a layer, and still hidden. */
gboolean vkf_layer_is_kept(VkfItem layer);

/* A name that the layers of one view have in common, or NULL. */
char *vkf_layer_view(VkfItem layer);
void vkf_layer_set_view(VkfItem layer, const char *view);

/* Whether it follows a picture of this view at `target`: it has the view, or is about to be tied to it. */
gboolean vkf_layer_follows(VkfItem layer, const VkfTarget *target, const char *view);

/* Gives `recipe`, for a picture at `bounds` of the canvas, the very plane that `leader` has at its own. */
void vkf_recipe_share_view(VkfRecipe *recipe, VkfRect bounds, const VkfRecipe *leader, VkfRect leader_bounds);
