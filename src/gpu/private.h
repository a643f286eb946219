/* What the files of src/gpu share. */
#pragma once

#include "gpu/gpu.h"
#include "gpu/loader.h"

#define VKF_MAX_QUEUES 2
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
  guint32 queue_family, queues, timestamp_bits;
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

  int is_lost; /* atomic */

  GMutex queue_mutex;
  VkQueue queues[VKF_MAX_QUEUES];
  int users; /* so far; they take the queues in turn */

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
  VkfBuffer *staging;
  guint32 count;
  /* A timestamp starts each run of dispatches or of copies. */
  guint32 runs;
  gboolean is_dispatch[VKF_MAX_COMMANDS];
  double sent_at;
} VkfSubmission;

struct VkfGpu {
  VkfDevice *device;
  VkQueue queue;
  VkfBuffer *params;
  VkfSubmission submissions[VKF_MAX_SENT]; /* a ring */
  guint oldest, sent;
  gboolean recording; /* into the one after those that are sent */
  VkResult result;    /* the first failure while recording */
  double waited_until;
  VkfGpuUsage usage;
  size_t bytes;
  int warned;
};

/* Turns a failure into an error that says what was being done. */
gboolean vkf_vk_check(VkResult result, const char *action, GError **error);

/* A call that fails to make an object leaves its handle undefined, and that must not be destroyed. */
#define VKF_VK_MAKE(result, call, device, info, handle)                                                      \
  do {                                                                                                       \
    if ((result) == VK_SUCCESS && ((result) = call(device, info, NULL, &(handle))) != VK_SUCCESS)            \
      (handle) = VK_NULL_HANDLE;                                                                             \
  } while (0)

gboolean vkf_has_extension(VkPhysicalDevice device, const char *name);

void vkf_warn_of_device(const VkfDeviceInfo *device, const GError *failure);

void vkf_instance_unref(VkfInstance *instance);

VkfGpu *vkf_gpu_open(VkfInstance *instance, const VkfPhysicalDevice *physical, GError **error);
void vkf_gpu_close(VkfGpu *gpu);

gboolean vkf_kernels_init(VkfDevice *device, GError **error);
void vkf_kernels_clear(VkfDevice *device);

gboolean vkf_submissions_init(VkfGpu *gpu, GError **error);
void vkf_submissions_clear(VkfGpu *gpu);

/* The submission with room for one more command, after a barrier; NULL once recording has failed. */
VkfSubmission *vkf_next_command(VkfGpu *gpu, gboolean is_dispatch);

gboolean vkf_staging_reserve(VkfGpu *gpu, VkfBuffer **staging, size_t size, GError **error);
