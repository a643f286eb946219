/* What the files of src/gpu share. */
#pragma once

#include "gpu/gpu.h"

#include <vulkan/vulkan.h>

/* The most commands that one submission may hold. */
#define VKF_MAX_COMMANDS 64
#define VKF_TEXEL_SIZE 16

/* Reference-counted with g_atomic_rc_box. */
typedef struct {
  VkInstance handle;
} VkfInstance;

typedef struct {
  VkfDeviceInfo info;
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceMemoryProperties memory;
  guint32 queue_family, timestamp_bits;
} VkfPhysicalDevice;

struct VkfBuffer {
  VkfGpu *gpu;
  VkBuffer handle;
  VkDeviceMemory memory;
  VkBufferView texels;
  size_t size;
  void *mapped; /* only for staging */
};

/* What the VkfGpus of one opened device share. Reference-counted with g_atomic_rc_box. */
typedef struct {
  VkfInstance *instance;
  VkfPhysicalDevice physical;
  VkDevice handle;
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout pipeline_layout;

  GMutex queue_mutex;
  VkQueue queue;

  GMutex kernel_mutex;
  GQueue kernels; /* the one used last comes first */
} VkfDevice;

/* Reference-counted with g_atomic_rc_box. */
struct VkfKernel {
  VkfDevice *device;
  GBytes *spirv, *constants;
  VkPipeline pipeline;
  double speed; /* under the device's kernel_mutex */
};

typedef struct {
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkDescriptorPool descriptors;
  VkQueryPool timestamps;
  VkFence fence;
  gboolean recording;
  VkResult result; /* the first failure while recording */
  guint32 count;
  gboolean is_dispatch[VKF_MAX_COMMANDS];
} VkfRecorder;

struct VkfGpu {
  VkfDevice *device;
  VkfBuffer *params, *staging;
  VkfRecorder recorder;
  VkfGpuUsage usage;
  size_t bytes;
  gboolean warned;
};

/* Turns a failure into an error that says what was being done. */
gboolean vkf_vk_check(VkResult result, const char *action, GError **error);

/* A call that fails to make an object leaves its handle undefined, and that must not be destroyed. */
#define VKF_VK_MAKE(result, call, device, info, handle)                                                      \
  do {                                                                                                       \
    if ((result) == VK_SUCCESS && ((result) = call(device, info, NULL, &(handle))) != VK_SUCCESS)            \
      (handle) = VK_NULL_HANDLE;                                                                             \
  } while (0)

void vkf_warn_of_device(const VkfDeviceInfo *device, const GError *failure);

void vkf_instance_unref(VkfInstance *instance);

VkfGpu *vkf_gpu_open(VkfInstance *instance, const VkfPhysicalDevice *physical, GError **error);
void vkf_gpu_close(VkfGpu *gpu);

gboolean vkf_kernels_init(VkfDevice *device, GError **error);
void vkf_kernels_clear(VkfDevice *device);

gboolean vkf_commands_init(VkfGpu *gpu, GError **error);
void vkf_commands_clear(VkfGpu *gpu);

gboolean vkf_staging_reserve(VkfGpu *gpu, size_t size, GError **error);
