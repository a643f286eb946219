/* Redraws layers from what they remember. Those that are plainly painted on, or cannot be replaced,
 * are left alone, and named in one warning. */
#pragma once

#include "layer/render.h"

gboolean vkf_redraw_all_run(VkfInvocation *call, GError **error);

/* Appends a sink for each other layer with the view of the one in `sinks`, unless it shows that already. */
gboolean vkf_redraw_followers(VkfInvocation *call, GArray *sinks, GError **error);
