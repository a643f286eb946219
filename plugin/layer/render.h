/* Renders a recipe for a place in an image. */
#pragma once

#include "invocation.h"
#include "layer/record.h"
#include "layer/sink.h"
#include "layer/subject.h"
#include "movie/movie.h"

/* Appends a sink with the finished layer, to be committed. */
VkfLayerSink *vkf_render_layer(VkfInvocation *call, const VkfRecipe *recipe, const VkfSubject *subject,
                               const char *name, GArray *sinks, GError **error);

/* If it would help, draws what the layer that `sink` replaces would show if it had at most been cropped or
 * grown. Where that fails, or another driver rounds otherwise, the layer is only not known to be as rendered.
 */
void vkf_render_proof(VkfInvocation *call, VkfLayerSink *sink);

typedef struct {
  VkfMotion motion; /* no frames: there is no movie */
  double fps;
} VkfLayerMovie;

/* Adds its frames as layers, named for GIMP's playback and its GIF export, above the target in one undo step,
 * the first lowest. Returns that; or VKF_NONE. */
VkfItem vkf_render_movie(VkfInvocation *call, const VkfRecipe *recipe, const VkfLayerMovie *movie,
                         const VkfTarget *target, GError **error);

/* Paints the picture's brightness into the target's mask or channel, through the selection, as one undo step.
 */
gboolean vkf_render_into_channel(VkfInvocation *call, const VkfRecipe *recipe, const VkfTarget *target,
                                 GError **error);
