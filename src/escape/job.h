/* The kind's side of the renderer. */
#pragma once

#include "escape/render/renderer.h"
#include "kind/kind.h"

VkfRenderJob vkf_render_job_of(const VkfJob *job);

/* From coarse to antialiased. The samples are kept, so that a change of color does not iterate. */
gboolean vkf_escape_preview(void *renderer, const VkfPreviewJob *job, const VkfPassSink *sink,
                            const VkfWatch *watch, GError **error);
