#include "render/shaders.h"

#include <stdint.h>

#include "deep.spv.h"
#include "direct32.spv.h"
#include "direct64.spv.h"
#include "shade.spv.h"

const VkfShader vkf_shader_direct32 = {vkf_spirv_direct32, sizeof vkf_spirv_direct32};
const VkfShader vkf_shader_direct64 = {vkf_spirv_direct64, sizeof vkf_spirv_direct64};
const VkfShader vkf_shader_deep = {vkf_spirv_deep, sizeof vkf_spirv_deep};
const VkfShader vkf_shader_shade = {vkf_spirv_shade, sizeof vkf_spirv_shade};
