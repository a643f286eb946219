#include "escape/render/shaders.h"

#include "base/clock.h"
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

GBytes *vkf_power_shader(VkfNumbers numbers) {
  return numbers == VKF_NUMBERS_FP32   ? VKF_SPIRV(vkf_spirv_direct32)
         : numbers == VKF_NUMBERS_FP64 ? VKF_SPIRV(vkf_spirv_direct64)
                                       : VKF_SPIRV(vkf_spirv_deep);
}

GBytes *vkf_general_shader(VkfShaders *self, const VkfProgram *program, VkfNumbers numbers,
                           gboolean finds_cycles, GError **error) {
  double start = vkf_now();
  size_t slot = 2 * (size_t)numbers + (finds_cycles != FALSE);
  g_autofree char *glsl = vkf_general_source(program, numbers, finds_cycles);
  if (g_strcmp0(glsl, self->last[slot].glsl) != 0) {
    GBytes *spirv = find_or_compile(glsl, error);
    if (!spirv)
      return NULL;
    g_free(self->last[slot].glsl);
    g_bytes_unref(self->last[slot].spirv);
    self->last[slot].glsl = g_steal_pointer(&glsl);
    self->last[slot].spirv = spirv;
  }
  self->seconds += vkf_now() - start;
  return g_bytes_ref(self->last[slot].spirv);
}

GBytes *vkf_schedule_shader(void) {
  return VKF_SPIRV(vkf_spirv_schedule);
}

GBytes *vkf_shade_shader(void) {
  return VKF_SPIRV(vkf_spirv_shade);
}
