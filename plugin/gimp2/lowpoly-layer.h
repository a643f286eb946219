/* The low-poly filter. */
#pragma once

#include "gimp2/invocation.h"

gboolean vkf_lowpoly_layer_run(VkfInvocation *call, GError **error);
