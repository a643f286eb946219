/* Renders a scene for a place in an image. */
#pragma once

#include "escape/render/renderer.h"
#include "invocation.h"
#include "layer/record.h"
#include "layer/sink.h"

/* Appends a sink with an empty layer, and makes the job paint into that. */
VkfLayerSink *vkf_layer_for_job(VkfRenderJob *job, const VkfTarget *target, const char *name, GArray *sinks,
                                GError **error);

/* Appends a sink with the finished layer, to be committed. */
VkfLayerSink *vkf_render_layer(VkfInvocation *call, VkfRenderer *renderer, const VkfScene *scene,
                               const VkfTarget *target, const char *name, GArray *sinks, GError **error);

/* Draws what the layer that `sink` replaces would show if it had at most been cropped or grown. Where that
 * fails, or another driver rounds otherwise, the layer is only not known to be as rendered. */
void vkf_render_proof(VkfInvocation *call, VkfRenderer *renderer, const VkfFractalRecord *old,
                      VkfLayerSink *sink);

/* Paints the picture's brightness into the target's mask or channel, through the selection, as one undo step.
 */
gboolean vkf_render_into_channel(VkfInvocation *call, VkfRenderer *renderer, const VkfScene *scene,
                                 const VkfTarget *target, GError **error);
