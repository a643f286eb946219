/* Whether a driver that is new to us draws right. */
#pragma once

#include "gpu/gpu.h"

/* A VkfSelfCheck. The device's flaws are 1 << each VkfNumbers that it gets wrong. */
gboolean vkf_self_check(VkfGpu *gpu, GError **error);
