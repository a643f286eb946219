/* The SPIR-V that is built into the program. */
#pragma once

#include "gpu/gpu.h"
#include "render/plan.h"

GBytes *vkf_iterate_shader(const VkfPlan *plan, const VkfDeviceInfo *device);
GBytes *vkf_shade_shader(void);
