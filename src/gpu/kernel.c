#include "base/clock.h"
#include "gpu/private.h"

enum { MAX_CONSTANTS = 32 };

static void free_kernel(void *data) {
  VkfKernel *kernel = data;
  vkDestroyPipeline(kernel->gpu->device, kernel->pipeline, NULL);
  g_free(kernel);
}

gboolean vkf_kernels_init(VkfGpu *gpu, GError **error) {
  gpu->kernels =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, free_kernel);

  /* Binding 0 is the uniform block. Then each buffer is bound twice: as storage, and as texels. */
  VkDescriptorSetLayoutBinding bindings[1 + 2 * VKF_KERNEL_BUFFERS];
  for (guint32 i = 0; i < G_N_ELEMENTS(bindings); i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){
        .binding = i,
        .descriptorType = i % 2 ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
        .descriptorCount = 1,
        .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
  bindings[0].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = G_N_ELEMENTS(bindings),
                                         .pBindings = bindings};
  VkPushConstantRange push = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = VKF_MAX_PUSH_SIZE};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &gpu->set_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &push};
  VkResult result = VK_SUCCESS;
  VKF_VK_MAKE(result, vkCreateDescriptorSetLayout, gpu->device, &set, gpu->set_layout);
  VKF_VK_MAKE(result, vkCreatePipelineLayout, gpu->device, &layout, gpu->pipeline_layout);
  return vkf_vk_check(result, _("opening it"), error);
}

void vkf_kernels_clear(VkfGpu *gpu) {
  g_clear_pointer(&gpu->kernels, g_hash_table_unref);
  vkDestroyPipelineLayout(gpu->device, gpu->pipeline_layout, NULL);
  vkDestroyDescriptorSetLayout(gpu->device, gpu->set_layout, NULL);
}

static VkResult compile(VkfGpu *gpu, const VkfShader *shader, const guint32 *constants, size_t count,
                        VkPipeline *pipeline) {
  VkShaderModuleCreateInfo source = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader->size, .pCode = shader->words};
  VkShaderModule module = VK_NULL_HANDLE;
  VkResult result = vkCreateShaderModule(gpu->device, &source, NULL, &module);
  if (result != VK_SUCCESS)
    return result;
  VkSpecializationMapEntry entries[MAX_CONSTANTS];
  for (guint32 i = 0; i < count; i++)
    entries[i] = (VkSpecializationMapEntry){i, i * (guint32)sizeof *constants, sizeof *constants};
  VkSpecializationInfo specialization = {(guint32)count, entries, count * sizeof *constants, constants};
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .module = module,
                                                .pName = "main",
                                                .pSpecializationInfo = &specialization},
                                      .layout = gpu->pipeline_layout};
  result = vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
  vkDestroyShaderModule(gpu->device, module, NULL);
  return result;
}

const VkfKernel *vkf_gpu_kernel(VkfGpu *gpu, const VkfShader *shader, const guint32 *constants, size_t count,
                                GError **error) {
  g_assert(count <= MAX_CONSTANTS);
  GByteArray *identity = g_byte_array_new();
  g_byte_array_append(identity, (const guint8 *)shader, sizeof *shader);
  g_byte_array_append(identity, (const guint8 *)constants, (guint)(count * sizeof *constants));
  g_autoptr(GBytes) key = g_byte_array_free_to_bytes(identity);
  VkfKernel *kernel = g_hash_table_lookup(gpu->kernels, key);
  if (kernel)
    return kernel;

  double start = vkf_now();
  VkPipeline pipeline = VK_NULL_HANDLE;
  if (!vkf_vk_check(compile(gpu, shader, constants, count, &pipeline), _("compiling a shader"), error))
    return NULL;
  gpu->usage.compile_seconds += vkf_now() - start;
  kernel = g_new(VkfKernel, 1);
  *kernel = (VkfKernel){gpu, pipeline};
  g_hash_table_insert(gpu->kernels, g_steal_pointer(&key), kernel);
  return kernel;
}
