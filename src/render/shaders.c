#include "render/shaders.h"

#include "deep.spv.h"
#include "deep_storage.spv.h"
#include "direct32.spv.h"
#include "direct64.spv.h"
#include "other32.spv.h"
#include "other64.spv.h"
#include "shade.spv.h"

#define SHADER(name)                                                                                         \
  { vkf_spirv_##name, sizeof vkf_spirv_##name }

const VkfShader *vkf_iterate_shader(const VkfPlan *plan, const VkfDeviceInfo *device) {
  static const VkfShader powers[] = {SHADER(direct32), SHADER(direct64), SHADER(deep)};
  static const VkfShader others[] = {SHADER(other32), SHADER(other64)};
  static const VkfShader deep_storage = SHADER(deep_storage);
  if (plan->numbers == VKF_NUMBERS_PERTURBED && !device->texel_reads)
    return &deep_storage;
  return (plan->iterate[VKF_CONSTANT_STEP] ? others : powers) + plan->numbers;
}

const VkfShader *vkf_shade_shader(void) {
  static const VkfShader shade = SHADER(shade);
  return &shade;
}
