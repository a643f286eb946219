/* The search for an iteration limit. */
#pragma once

#include "escape/render/probe.h"

/* Sets the scene's iterations. `run` is left with the samples of the last probe, whose limit may be higher.
 */
gboolean vkf_find_limit(VkfProbe *self, VkfScene *scene, VkfProbeRun *run, VkfProbeFunc probe, void *data,
                        GError **error);
