/* Recording commands, running them and timing them. */
#include "base/clock.h"
#include "base/lock.h"
#include "gpu/private.h"

#define WORK_STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define READS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT)

enum { UPLOAD_CHUNK = 4 << 20 };

gboolean vkf_commands_init(VkfGpu *gpu, GError **error) {
  VkfRecorder *recorder = &gpu->recorder;
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                  .queueFamilyIndex = gpu->device->physical.queue_family};
  VkResult result = VK_SUCCESS;
  VKF_VK_MAKE(result, vkCreateCommandPool, gpu->device->handle, &pool, recorder->pool);

  VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = recorder->pool,
                                          .commandBufferCount = 1};
  if (result == VK_SUCCESS)
    result = vkAllocateCommandBuffers(gpu->device->handle, &commands, &recorder->commands);

  VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VKF_MAX_COMMANDS},
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VKF_MAX_COMMANDS * VKF_KERNEL_BUFFERS},
      {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VKF_MAX_COMMANDS * VKF_KERNEL_BUFFERS},
  };
  VkDescriptorPoolCreateInfo descriptors = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = VKF_MAX_COMMANDS,
                                            .poolSizeCount = G_N_ELEMENTS(sizes),
                                            .pPoolSizes = sizes};
  VKF_VK_MAKE(result, vkCreateDescriptorPool, gpu->device->handle, &descriptors, recorder->descriptors);

  VkQueryPoolCreateInfo timestamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = VKF_MAX_COMMANDS + 1};
  if (gpu->device->physical.timestamp_bits)
    VKF_VK_MAKE(result, vkCreateQueryPool, gpu->device->handle, &timestamps, recorder->timestamps);

  VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VKF_VK_MAKE(result, vkCreateFence, gpu->device->handle, &fence, recorder->fence);
  return vkf_vk_check(result, _("opening it"), error);
}

void vkf_commands_clear(VkfGpu *gpu) {
  vkDestroyFence(gpu->device->handle, gpu->recorder.fence, NULL);
  vkDestroyQueryPool(gpu->device->handle, gpu->recorder.timestamps, NULL);
  vkDestroyDescriptorPool(gpu->device->handle, gpu->recorder.descriptors, NULL);
  vkDestroyCommandPool(gpu->device->handle, gpu->recorder.pool, NULL);
}

static void write_timestamp(VkfRecorder *recorder) {
  if (recorder->timestamps)
    vkCmdWriteTimestamp(recorder->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, recorder->timestamps,
                        recorder->count);
}

static void barrier(VkfRecorder *recorder, VkPipelineStageFlags stages, VkAccessFlags access) {
  VkMemoryBarrier memory = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = WRITES, .dstAccessMask = access};
  vkCmdPipelineBarrier(recorder->commands, WORK_STAGES, stages, 0, 1, &memory, 0, NULL, 0, NULL);
}

static VkResult start_recording(VkfGpu *gpu) {
  VkfRecorder *recorder = &gpu->recorder;
  VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                   .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  VkResult result = vkResetCommandPool(gpu->device->handle, recorder->pool, 0);
  if (result == VK_SUCCESS)
    result = vkResetDescriptorPool(gpu->device->handle, recorder->descriptors, 0);
  if (result == VK_SUCCESS)
    result = vkBeginCommandBuffer(recorder->commands, &info);
  if (result == VK_SUCCESS && recorder->timestamps)
    vkCmdResetQueryPool(recorder->commands, recorder->timestamps, 0, VKF_MAX_COMMANDS + 1);
  return result;
}

/* Makes room for one command. FALSE once recording has failed. */
static gboolean next_command(VkfGpu *gpu, gboolean is_dispatch) {
  VkfRecorder *recorder = &gpu->recorder;
  if (!recorder->recording) {
    recorder->recording = TRUE;
    recorder->count = 0;
    recorder->result = start_recording(gpu);
  }
  if (recorder->result != VK_SUCCESS)
    return FALSE;
  g_assert(recorder->count < VKF_MAX_COMMANDS);
  barrier(recorder, WORK_STAGES, READS | WRITES);
  write_timestamp(recorder);
  recorder->is_dispatch[recorder->count++] = is_dispatch;
  return TRUE;
}

static void bind_buffers(VkfGpu *gpu, VkDescriptorSet set, VkfBuffer *const *buffers) {
  VkDescriptorBufferInfo ranges[1 + VKF_KERNEL_BUFFERS] = {{gpu->params->handle, 0, VKF_MAX_PARAMS_SIZE}};
  VkWriteDescriptorSet writes[1 + 2 * VKF_KERNEL_BUFFERS];
  for (guint32 i = 0; i < G_N_ELEMENTS(writes); i++)
    writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = i,
                                       .descriptorCount = 1};
  writes[0].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  writes[0].pBufferInfo = &ranges[0];
  for (int i = 0; i < VKF_KERNEL_BUFFERS; i++) {
    /* A slot that this variant of the kernel leaves alone still needs a valid buffer. */
    const VkfBuffer *buffer = buffers[i] ? buffers[i] : gpu->params;
    ranges[1 + i] = (VkDescriptorBufferInfo){
        buffer->handle, 0, MIN(buffer->size, gpu->device->physical.info.max_written_size & ~(size_t)15)};
    writes[1 + 2 * i].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    writes[1 + 2 * i].pBufferInfo = &ranges[1 + i];
    writes[2 + 2 * i].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    writes[2 + 2 * i].pTexelBufferView = &buffer->texels;
  }
  vkUpdateDescriptorSets(gpu->device->handle, G_N_ELEMENTS(writes), writes, 0, NULL);
}

void vkf_gpu_dispatch(VkfGpu *gpu, const VkfDispatch *dispatch) {
  VkfRecorder *recorder = &gpu->recorder;
  if (!next_command(gpu, TRUE))
    return;
  VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorPool = recorder->descriptors,
                                      .descriptorSetCount = 1,
                                      .pSetLayouts = &gpu->device->set_layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  recorder->result = vkAllocateDescriptorSets(gpu->device->handle, &info, &set);
  if (recorder->result != VK_SUCCESS)
    return;
  bind_buffers(gpu, set, dispatch->buffers);
  vkCmdBindPipeline(recorder->commands, VK_PIPELINE_BIND_POINT_COMPUTE, dispatch->kernel->pipeline);
  vkCmdBindDescriptorSets(recorder->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->device->pipeline_layout, 0,
                          1, &set, 0, NULL);
  vkCmdPushConstants(recorder->commands, gpu->device->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     (guint32)dispatch->push_size, dispatch->push);
  vkCmdDispatch(recorder->commands, dispatch->groups, 1, 1);
}

void vkf_gpu_set_params(VkfGpu *gpu, const void *params, size_t size) {
  if (next_command(gpu, FALSE))
    vkCmdUpdateBuffer(gpu->recorder.commands, gpu->params->handle, 0, size, params);
}

void vkf_gpu_zero(VkfGpu *gpu, VkfBuffer *buffer, size_t offset, size_t size) {
  if (next_command(gpu, FALSE))
    vkCmdFillBuffer(gpu->recorder.commands, buffer->handle, offset, size, 0);
}

void vkf_gpu_discard(VkfGpu *gpu) {
  gpu->recorder.recording = FALSE;
}

/* Also the check that the work was done: a wait may report success on a lost device. */
static VkResult add_times(VkfGpu *gpu, double wall_seconds) {
  VkfRecorder *recorder = &gpu->recorder;
  if (!recorder->timestamps) {
    gpu->usage.kernel_seconds += wall_seconds;
    return vkGetFenceStatus(gpu->device->handle, recorder->fence);
  }
  guint64 ticks[VKF_MAX_COMMANDS + 1];
  VkResult result =
      vkGetQueryPoolResults(gpu->device->handle, recorder->timestamps, 0, recorder->count + 1, sizeof ticks,
                            ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  guint64 mask = G_MAXUINT64 >> (64 - gpu->device->physical.timestamp_bits);
  double tick_seconds = 1e-9 * gpu->device->physical.properties.limits.timestampPeriod;
  for (guint32 i = 0; result == VK_SUCCESS && i < recorder->count; i++) {
    double *total = recorder->is_dispatch[i] ? &gpu->usage.kernel_seconds : &gpu->usage.copy_seconds;
    *total += (double)((ticks[i + 1] - ticks[i]) & mask) * tick_seconds;
  }
  return result;
}

static VkResult submit(VkfDevice *device, const VkSubmitInfo *info, VkFence fence) {
  VKF_LOCK_SCOPE(&device->queue_mutex);
  return vkQueueSubmit(device->queue, 1, info, fence);
}

static VkResult submit_and_wait(VkfGpu *gpu) {
  VkfRecorder *recorder = &gpu->recorder;
  barrier(recorder, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  write_timestamp(recorder);
  VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .commandBufferCount = 1,
                       .pCommandBuffers = &recorder->commands};
  double start = vkf_now();
  VkResult result = vkEndCommandBuffer(recorder->commands);
  if (result == VK_SUCCESS)
    result = vkResetFences(gpu->device->handle, 1, &recorder->fence);
  if (result == VK_SUCCESS)
    result = submit(gpu->device, &info, recorder->fence);
  if (result != VK_SUCCESS)
    return result;
  result = vkWaitForFences(gpu->device->handle, 1, &recorder->fence, VK_TRUE, G_MAXUINT64);
  if (result == VK_SUCCESS)
    return add_times(gpu, vkf_now() - start);
  VKF_LOCK_SCOPE(&gpu->device->queue_mutex);
  vkDeviceWaitIdle(gpu->device->handle); /* the caller is about to reuse or free the buffers */
  return result;
}

gboolean vkf_gpu_run(VkfGpu *gpu, GError **error) {
  VkfRecorder *recorder = &gpu->recorder;
  if (!recorder->recording)
    return TRUE;
  recorder->recording = FALSE;
  return vkf_vk_check(recorder->result == VK_SUCCESS ? submit_and_wait(gpu) : recorder->result,
                      _("computing"), error);
}

static gboolean copy_and_run(VkfGpu *gpu, VkfBuffer *from, VkfBuffer *to, VkBufferCopy range,
                             GError **error) {
  if (next_command(gpu, FALSE))
    vkCmdCopyBuffer(gpu->recorder.commands, from->handle, to->handle, 1, &range);
  return vkf_gpu_run(gpu, error);
}

/* Flushing and invalidating are harmless where memory is coherent, so they are always done. */
static VkMappedMemoryRange staging_range(const VkfGpu *gpu) {
  return (VkMappedMemoryRange){
      .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = gpu->staging->memory, .size = VK_WHOLE_SIZE};
}

gboolean vkf_gpu_upload(VkfGpu *gpu, VkfBuffer *buffer, size_t offset, const void *data, size_t size,
                        GError **error) {
  if (!vkf_staging_reserve(gpu, MIN(size, UPLOAD_CHUNK), error))
    return FALSE;
  VkMappedMemoryRange range = staging_range(gpu);
  for (size_t done = 0; done < size; done += UPLOAD_CHUNK) {
    VkBufferCopy chunk = {.dstOffset = offset + done, .size = MIN(size - done, UPLOAD_CHUNK)};
    memcpy(gpu->staging->mapped, (const char *)data + done, chunk.size);
    if (!vkf_vk_check(vkFlushMappedMemoryRanges(gpu->device->handle, 1, &range), _("sending data"), error) ||
        !copy_and_run(gpu, gpu->staging, buffer, chunk, error))
      return FALSE;
  }
  return TRUE;
}

const void *vkf_gpu_download(VkfGpu *gpu, VkfBuffer *buffer, size_t offset, size_t size, GError **error) {
  if (!vkf_staging_reserve(gpu, size, error) ||
      !copy_and_run(gpu, buffer, gpu->staging, (VkBufferCopy){.srcOffset = offset, .size = size}, error))
    return NULL;
  VkMappedMemoryRange range = staging_range(gpu);
  VkResult result = vkInvalidateMappedMemoryRanges(gpu->device->handle, 1, &range);
  return vkf_vk_check(result, _("reading results"), error) ? gpu->staging->mapped : NULL;
}
