#include "render/shaders.h"

#include "deep.spv.h"
#include "deep_storage.spv.h"
#include "direct32.spv.h"
#include "direct64.spv.h"
#include "other32.spv.h"
#include "other64.spv.h"
#include "shade.spv.h"

GBytes *vkf_iterate_shader(const VkfPlan *plan, const VkfDeviceInfo *device) {
  gboolean doubles = plan->numbers == VKF_NUMBERS_FP64;
  if (plan->numbers == VKF_NUMBERS_PERTURBED)
    return device->texel_reads ? VKF_SPIRV(vkf_spirv_deep) : VKF_SPIRV(vkf_spirv_deep_storage);
  if (plan->iterate[VKF_CONSTANT_STEP])
    return doubles ? VKF_SPIRV(vkf_spirv_other64) : VKF_SPIRV(vkf_spirv_other32);
  return doubles ? VKF_SPIRV(vkf_spirv_direct64) : VKF_SPIRV(vkf_spirv_direct32);
}

GBytes *vkf_shade_shader(void) {
  return VKF_SPIRV(vkf_spirv_shade);
}
