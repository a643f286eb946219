/* Renders a recipe for a place in an image. */
#pragma once

#include "invocation.h"
#include "layer/record.h"
#include "layer/sink.h"
#include "layer/subject.h"

/* Appends a sink with an empty layer, and makes the job paint into that. */
VkfLayerSink *vkf_layer_for_job(VkfJob *job, const VkfTarget *target, const char *name, GArray *sinks,
                                GError **error);

/* Appends a sink with the finished layer, to be committed. */
VkfLayerSink *vkf_render_layer(VkfInvocation *call, const VkfRecipe *recipe, const VkfSubject *subject,
                               const char *name, GArray *sinks, GError **error);

/* If it would help, draws what the layer that `sink` replaces would show if it had at most been cropped or
 * grown. Where that fails, or another driver rounds otherwise, the layer is only not known to be as rendered.
 */
void vkf_render_proof(VkfInvocation *call, VkfLayerSink *sink);

/* Paints the picture's brightness into the target's mask or channel, through the selection, as one undo step.
 */
gboolean vkf_render_into_channel(VkfInvocation *call, const VkfRecipe *recipe, const VkfTarget *target,
                                 GError **error);
