/* The fractal filter. */
#pragma once

#include "invocation.h"

gboolean vkf_fractal_layer_run(VkfInvocation *call, GError **error);
