/* The SPIR-V that is built into the program. */
#pragma once

#include "gpu/gpu.h"

extern const VkfShader vkf_shader_direct32, vkf_shader_direct64, vkf_shader_deep, vkf_shader_shade;
