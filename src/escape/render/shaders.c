#include "escape/render/shaders.h"

#include "deep.spv.h"
#include "direct32.spv.h"
#include "direct64.spv.h"
#include "escape/render/general-source.h"
#include "gpu/gpu.h"
#include "gpu/spirv.h"
#include "schedule.spv.h"
#include "shade.spv.h"

void vkf_shaders_clear(VkfShaders *self) {
  for (size_t i = 0; i < G_N_ELEMENTS(self->last); i++) {
    g_free(self->last[i].glsl);
    g_bytes_unref(self->last[i].spirv);
  }
}

static GBytes *find_or_compile(const char *glsl, GError **error) {
  g_autofree char *key = vkf_spirv_key(glsl);
  for (const VkfPrecompiled *kernel = vkf_precompiled; kernel->key; kernel++)
    if (g_str_equal(kernel->key, key))
      return g_bytes_new_static(kernel->words, kernel->size);
  return vkf_spirv_cached(glsl, error);
}

GBytes *vkf_tuned_shader(VkfNumbers numbers) {
  return numbers == VKF_NUMBERS_FP32   ? VKF_SPIRV(vkf_spirv_direct32)
         : numbers == VKF_NUMBERS_FP64 ? VKF_SPIRV(vkf_spirv_direct64)
                                       : VKF_SPIRV(vkf_spirv_deep);
}

GBytes *vkf_shaders_typed(VkfShaders *self, const VkfProgram *program, VkfNumbers numbers, gboolean watches,
                          GError **error) {
  g_autofree char *glsl = vkf_typed_source(program, numbers, watches);
  if (g_strcmp0(glsl, self->last[numbers].glsl) != 0) {
    GBytes *spirv = find_or_compile(glsl, error);
    if (!spirv)
      return NULL;
    g_free(self->last[numbers].glsl);
    g_bytes_unref(self->last[numbers].spirv);
    self->last[numbers].glsl = g_steal_pointer(&glsl);
    self->last[numbers].spirv = spirv;
  }
  return g_bytes_ref(self->last[numbers].spirv);
}

GBytes *vkf_schedule_shader(void) {
  return VKF_SPIRV(vkf_spirv_schedule);
}

GBytes *vkf_shade_shader(void) {
  return VKF_SPIRV(vkf_spirv_shade);
}
