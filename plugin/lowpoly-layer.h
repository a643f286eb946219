/* The low-poly filter. */
#pragma once

#include "invocation.h"

gboolean vkf_lowpoly_layer_run(VkfInvocation *call, GError **error);
