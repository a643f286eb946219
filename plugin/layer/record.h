/* What a fractal layer remembers: its scene, a thumbnail by which to follow crops and scales, and with which
 * layers it shares its view. */
#pragma once

#include "escape/scene/scene.h"
#include "host.h"
#include "image/imprint.h"

typedef struct {
  VkfScene *scene; /* cropped to what the layer shows now */
  VkfRect bounds;
  VkfScene *drawn;        /* as it was rendered */
  VkfFinding finding;     /* of the layer in that picture */
  gboolean lacks_imprint; /* the first release took none, so nothing is known of crops or paint */
} VkfFractalRecord;

/* `layer` may be VKF_NONE. */
gboolean vkf_layer_has_scene(VkfItem layer);

/* Fails if the layer has no scene, or a damaged one. Clear `self` afterward either way. */
gboolean vkf_fractal_record_read(VkfFractalRecord *self, VkfItem layer, GError **error);
void vkf_fractal_record_clear(VkfFractalRecord *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfFractalRecord, vkf_fractal_record_clear)

/* For a layer whose pixels have just been rendered from `scene`. NULL makes it an ordinary layer. Unless
 * `pixels` has them, as from vkf_imprint_start, they are read from the layer. */
gboolean vkf_fractal_record_write(VkfItem layer, const VkfScene *scene, const VkfMosaic *pixels,
                                  GError **error);

/* Whether `layer` shows the whole picture that `model` has, unpainted. */
gboolean vkf_layer_resembles(VkfItem layer, VkfItem model);

/* A name that the layers of one view have in common, or NULL. */
char *vkf_layer_view(VkfItem layer);
void vkf_layer_set_view(VkfItem layer, const char *view);

/* Gives `scene`, for a picture at `bounds` of the canvas, the very plane that `leader` has at its own. */
void vkf_scene_share_view(VkfScene *scene, VkfRect bounds, const VkfScene *leader, VkfRect leader_bounds);
