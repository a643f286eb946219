/* Recording commands, running them and timing them. */
#include "base/clock.h"
#include "gpu/private.h"

#define WORK_STAGES (VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT)
#define WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define READS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT)

enum { UPLOAD_CHUNK = 4 << 20 };

gboolean vkf_batch_init(VkfGpu *gpu, GError **error) {
  VkfCommands *batch = &gpu->batch;
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                  .queueFamilyIndex = gpu->physical.queue_family};
  VkResult result = VK_SUCCESS;
  VKF_VK_MAKE(result, vkCreateCommandPool, gpu->device, &pool, batch->pool);

  VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = batch->pool,
                                          .commandBufferCount = 1};
  if (result == VK_SUCCESS)
    result = vkAllocateCommandBuffers(gpu->device, &commands, &batch->commands);

  VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VKF_BATCH_COMMANDS},
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VKF_BATCH_COMMANDS * VKF_KERNEL_BUFFERS},
      {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VKF_BATCH_COMMANDS * VKF_KERNEL_BUFFERS},
  };
  VkDescriptorPoolCreateInfo descriptors = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = VKF_BATCH_COMMANDS,
                                            .poolSizeCount = G_N_ELEMENTS(sizes),
                                            .pPoolSizes = sizes};
  VKF_VK_MAKE(result, vkCreateDescriptorPool, gpu->device, &descriptors, batch->descriptors);

  VkQueryPoolCreateInfo timestamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = VKF_BATCH_COMMANDS + 1};
  if (gpu->physical.timestamp_bits)
    VKF_VK_MAKE(result, vkCreateQueryPool, gpu->device, &timestamps, batch->timestamps);

  VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VKF_VK_MAKE(result, vkCreateFence, gpu->device, &fence, batch->fence);
  return vkf_vk_check(result, _("opening it"), error);
}

void vkf_batch_clear(VkfGpu *gpu) {
  vkDestroyFence(gpu->device, gpu->batch.fence, NULL);
  vkDestroyQueryPool(gpu->device, gpu->batch.timestamps, NULL);
  vkDestroyDescriptorPool(gpu->device, gpu->batch.descriptors, NULL);
  vkDestroyCommandPool(gpu->device, gpu->batch.pool, NULL);
}

static void write_timestamp(VkfCommands *batch) {
  if (batch->timestamps)
    vkCmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, batch->timestamps,
                        batch->count);
}

static void barrier(VkfCommands *batch, VkPipelineStageFlags stages, VkAccessFlags access) {
  VkMemoryBarrier memory = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = WRITES, .dstAccessMask = access};
  vkCmdPipelineBarrier(batch->commands, WORK_STAGES, stages, 0, 1, &memory, 0, NULL, 0, NULL);
}

static VkResult start_recording(VkfGpu *gpu) {
  VkfCommands *batch = &gpu->batch;
  VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                   .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  VkResult result = vkResetCommandPool(gpu->device, batch->pool, 0);
  if (result == VK_SUCCESS)
    result = vkResetDescriptorPool(gpu->device, batch->descriptors, 0);
  if (result == VK_SUCCESS)
    result = vkBeginCommandBuffer(batch->commands, &info);
  if (result == VK_SUCCESS && batch->timestamps)
    vkCmdResetQueryPool(batch->commands, batch->timestamps, 0, VKF_BATCH_COMMANDS + 1);
  return result;
}

/* Makes room for one command. FALSE once recording has failed. */
static gboolean next_command(VkfGpu *gpu, gboolean is_dispatch) {
  VkfCommands *batch = &gpu->batch;
  if (!batch->recording) {
    batch->recording = TRUE;
    batch->count = 0;
    batch->result = start_recording(gpu);
  }
  if (batch->result != VK_SUCCESS)
    return FALSE;
  g_assert(batch->count < VKF_BATCH_COMMANDS);
  barrier(batch, WORK_STAGES, READS | WRITES);
  write_timestamp(batch);
  batch->is_dispatch[batch->count++] = is_dispatch;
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
        buffer->handle, 0, MIN(buffer->size, gpu->physical.info.max_written_size & ~(size_t)15)};
    writes[1 + 2 * i].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    writes[1 + 2 * i].pBufferInfo = &ranges[1 + i];
    writes[2 + 2 * i].descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    writes[2 + 2 * i].pTexelBufferView = &buffer->texels;
  }
  vkUpdateDescriptorSets(gpu->device, G_N_ELEMENTS(writes), writes, 0, NULL);
}

void vkf_gpu_dispatch(VkfGpu *gpu, const VkfDispatch *dispatch) {
  VkfCommands *batch = &gpu->batch;
  if (!next_command(gpu, TRUE))
    return;
  VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorPool = batch->descriptors,
                                      .descriptorSetCount = 1,
                                      .pSetLayouts = &gpu->set_layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  batch->result = vkAllocateDescriptorSets(gpu->device, &info, &set);
  if (batch->result != VK_SUCCESS)
    return;
  bind_buffers(gpu, set, dispatch->buffers);
  vkCmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, dispatch->kernel->pipeline);
  vkCmdBindDescriptorSets(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->pipeline_layout, 0, 1, &set,
                          0, NULL);
  vkCmdPushConstants(batch->commands, gpu->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                     (guint32)dispatch->push_size, dispatch->push);
  vkCmdDispatch(batch->commands, dispatch->groups, 1, 1);
}

void vkf_gpu_set_params(VkfGpu *gpu, const void *params, size_t size) {
  if (next_command(gpu, FALSE))
    vkCmdUpdateBuffer(gpu->batch.commands, gpu->params->handle, 0, size, params);
}

void vkf_gpu_zero(VkfGpu *gpu, VkfBuffer *buffer, size_t offset, size_t size) {
  if (next_command(gpu, FALSE))
    vkCmdFillBuffer(gpu->batch.commands, buffer->handle, offset, size, 0);
}

void vkf_gpu_discard(VkfGpu *gpu) {
  gpu->batch.recording = FALSE;
}

/* Also the check that the work was done: a wait may report success on a lost device. */
static VkResult add_times(VkfGpu *gpu, double wall_seconds) {
  VkfCommands *batch = &gpu->batch;
  if (!batch->timestamps) {
    gpu->usage.kernel_seconds += wall_seconds;
    return vkGetFenceStatus(gpu->device, batch->fence);
  }
  guint64 ticks[VKF_BATCH_COMMANDS + 1];
  VkResult result =
      vkGetQueryPoolResults(gpu->device, batch->timestamps, 0, batch->count + 1, sizeof ticks, ticks,
                            sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  guint64 mask = G_MAXUINT64 >> (64 - gpu->physical.timestamp_bits);
  double tick_seconds = 1e-9 * gpu->physical.properties.limits.timestampPeriod;
  for (guint32 i = 0; result == VK_SUCCESS && i < batch->count; i++) {
    double *total = batch->is_dispatch[i] ? &gpu->usage.kernel_seconds : &gpu->usage.copy_seconds;
    *total += (double)((ticks[i + 1] - ticks[i]) & mask) * tick_seconds;
  }
  return result;
}

static VkResult submit_and_wait(VkfGpu *gpu) {
  VkfCommands *batch = &gpu->batch;
  barrier(batch, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  write_timestamp(batch);
  VkSubmitInfo info = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch->commands};
  double start = vkf_now();
  VkResult result = vkEndCommandBuffer(batch->commands);
  if (result == VK_SUCCESS)
    result = vkResetFences(gpu->device, 1, &batch->fence);
  if (result == VK_SUCCESS)
    result = vkQueueSubmit(gpu->queue, 1, &info, batch->fence);
  if (result != VK_SUCCESS)
    return result;
  result = vkWaitForFences(gpu->device, 1, &batch->fence, VK_TRUE, G_MAXUINT64);
  if (result == VK_SUCCESS)
    return add_times(gpu, vkf_now() - start);
  vkDeviceWaitIdle(gpu->device); /* the caller is about to reuse or free the buffers */
  return result;
}

gboolean vkf_gpu_run(VkfGpu *gpu, GError **error) {
  VkfCommands *batch = &gpu->batch;
  if (!batch->recording)
    return TRUE;
  batch->recording = FALSE;
  return vkf_vk_check(batch->result == VK_SUCCESS ? submit_and_wait(gpu) : batch->result, _("computing"),
                      error);
}

static gboolean copy_and_run(VkfGpu *gpu, VkfBuffer *from, VkfBuffer *to, VkBufferCopy range,
                             GError **error) {
  if (next_command(gpu, FALSE))
    vkCmdCopyBuffer(gpu->batch.commands, from->handle, to->handle, 1, &range);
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
    if (!vkf_vk_check(vkFlushMappedMemoryRanges(gpu->device, 1, &range), _("sending data"), error) ||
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
  VkResult result = vkInvalidateMappedMemoryRanges(gpu->device, 1, &range);
  return vkf_vk_check(result, _("reading results"), error) ? gpu->staging->mapped : NULL;
}
