/* The fractal filter. */
#pragma once

#include "gimp2/invocation.h"

gboolean vkf_fractal_layer_run(VkfInvocation *call, GError **error);
