/* A Vulkan layer that makes lavapipe fail, or look like a poorer device. It reads, when an instance is made:
 *
 *   VKF_FAULT="CALL N RESULT [DEVICE]"  The Nth such call, on any device or the one opened DEVICEth (from 0),
 *                                       gives `lost` (and so do all later submissions), `device-memory` or
 *                                       `host-memory`. `slow` instead delays it and all after it, `stuck`
 *                                       says so and never returns, and `stop` sends the process SIGSTOP.
 *   VKF_DISGUISE=gpu                    A discrete GPU with the least limits that Vulkan allows.
 *   VKF_DISGUISE=minimal                Also without fp64, 64-bit integers, timestamps and coherent cached
 *                                       memory, and with memory that may not be used.
 *   VKF_DISGUISE=frozen                 A GPU whose timestamps are all 0.
 *   VKF_DISGUISE=first                  Only the device that is asked about first is a GPU.
 *   VKF_COUNT_IDLE=1                    At the end, prints how many submissions found the device with no
 * work.
 *
 * Put it before the validation layer for faults, and after it for disguises. */
#include "layer.h"

#include <signal.h>

enum { MOST_DEVICES = 16, SLOW_MICROSECONDS = 50000, GARBAGE = 0x5a };
enum { TINY_MEMORY, LOCAL_MEMORY, AMD_MEMORY, COHERENT_MEMORY, CACHED_MEMORY, MEMORY_TYPES };

typedef struct {
  void *key; /* the loader's, which a device shares with its queues and command buffers */
  VkDevice handle;
  VkFence last_fence; /* NULL once it is known to have finished */
  gboolean lost;
} Device;

/* Memory that is not coherent: the host sees a copy, which only flushing and invalidating bring in step. */
typedef struct {
  size_t size;
  void *real, *copy;
} Shadow;

static GMutex mutex;
static struct {
  VkInstance instance;
  PFN_vkGetInstanceProcAddr instance_function;
  PFN_vkGetDeviceProcAddr device_function;
  char call[64], result[16];
  long number, device, calls;
  gboolean gpu, minimal, frozen, only_first;
  VkPhysicalDevice first;
  long submissions, idle;
  Device devices[MOST_DEVICES];
  int devices_tried, devices_open;
  GHashTable *shadows;
} layer;

#define NEXT(name, device) ((PFN_##name)layer.device_function(device, #name))

/* The loader answers later questions about these from the top of the chain, so they are asked for early. */
// clang-format off
#define INSTANCE_CALLS(X) \
  X(vkDestroyInstance) X(vkEnumeratePhysicalDevices) X(vkGetPhysicalDeviceFeatures) \
  X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2) \
  X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceQueueFamilyProperties)
#define DECLARE(name) PFN_##name name;
static struct {
  INSTANCE_CALLS(DECLARE)
  DECLARE(vkQueueSubmit) DECLARE(vkBeginCommandBuffer) DECLARE(vkEndCommandBuffer)
} next;
// clang-format on

static Device *device_of(const void *handle) {
  for (int i = layer.devices_tried - 1; handle && i >= 0; i--)
    if (layer.devices[i].key == *(void *const *)handle)
      return &layer.devices[i];
  return NULL;
}

static VkResult outcome(const char *call, Device *device) {
  gboolean counted =
      strcmp(call, layer.call) == 0 && (layer.device < 0 || device == &layer.devices[layer.device]);
  g_mutex_lock(&mutex);
  long number = counted ? ++layer.calls : 0;
  VkResult result = VK_SUCCESS;
  if (counted && number == layer.number && strcmp(layer.result, "stuck") == 0) {
    g_mutex_unlock(&mutex);
    g_printerr("stuck in %s\n", call);
    for (;;)
      g_usleep(G_USEC_PER_SEC);
  }
  if (counted && number == layer.number && strcmp(layer.result, "stop") == 0)
    (void)raise(SIGSTOP);
  else if (counted && number == layer.number && strcmp(layer.result, "slow") != 0)
    result = strcmp(layer.result, "lost") == 0          ? VK_ERROR_DEVICE_LOST
             : strcmp(layer.result, "host-memory") == 0 ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                        : VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (device && result == VK_ERROR_DEVICE_LOST)
    device->lost = TRUE;
  if (device && device->lost && strcmp(call, "vkQueueSubmit") == 0)
    result = VK_ERROR_DEVICE_LOST;
  g_mutex_unlock(&mutex);
  if (counted && number >= layer.number && strcmp(layer.result, "slow") == 0)
    g_usleep(SLOW_MICROSECONDS);
  return result;
}

static VkResult fault(const char *call, const void *handle) {
  g_mutex_lock(&mutex);
  Device *device = device_of(handle);
  g_mutex_unlock(&mutex);
  return outcome(call, device);
}

/* Calls that only fail */

// clang-format off
#define MAKERS(X) \
  X(vkCreateBuffer, VkBufferCreateInfo, VkBuffer) \
  X(vkCreateBufferView, VkBufferViewCreateInfo, VkBufferView) \
  X(vkCreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool) \
  X(vkCreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool) \
  X(vkCreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout) \
  X(vkCreateFence, VkFenceCreateInfo, VkFence) \
  X(vkCreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout) \
  X(vkCreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool) \
  X(vkCreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule)

#define OTHERS(X) \
  X(vkAllocateCommandBuffers, (VkDevice d, const VkCommandBufferAllocateInfo *a, VkCommandBuffer *b), (d, a, b)) \
  X(vkAllocateDescriptorSets, (VkDevice d, const VkDescriptorSetAllocateInfo *a, VkDescriptorSet *b), (d, a, b)) \
  X(vkBindBufferMemory, (VkDevice d, VkBuffer a, VkDeviceMemory b, VkDeviceSize c), (d, a, b, c)) \
  X(vkCreateComputePipelines, (VkDevice d, VkPipelineCache a, uint32_t b, const VkComputePipelineCreateInfo *c, \
                               const VkAllocationCallbacks *e, VkPipeline *f), (d, a, b, c, e, f)) \
  X(vkGetFenceStatus, (VkDevice d, VkFence a), (d, a)) \
  X(vkResetCommandPool, (VkDevice d, VkCommandPool a, VkCommandPoolResetFlags b), (d, a, b)) \
  X(vkWaitForFences, (VkDevice d, uint32_t a, const VkFence *b, VkBool32 c, uint64_t e), (d, a, b, c, e))

#define ON_CHILDREN(X) \
  X(vkBeginCommandBuffer, (VkCommandBuffer d, const VkCommandBufferBeginInfo *a), (d, a)) \
  X(vkEndCommandBuffer, (VkCommandBuffer d), (d))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
/* The handle is left undefined after a failure, as the specification allows. */
#define DEFINE_MAKER(name, Info, Handle)                                                                     \
  static VkResult my_##name(VkDevice device, const Info *info, const VkAllocationCallbacks *allocator,       \
                            Handle *made) {                                                                  \
    VkResult result = fault(#name, device);                                                                  \
    memset(made, GARBAGE, sizeof *made);                                                                     \
    return result ? result : NEXT(name, device)(device, info, allocator, made);                              \
  }
#define DEFINE_OTHER(name, parameters, arguments)                                                            \
  static VkResult my_##name parameters {                                                                     \
    VkResult result = fault(#name, d);                                                                       \
    return result ? result : NEXT(name, d) arguments;                                                        \
  }
#define DEFINE_ON_CHILD(name, parameters, arguments)                                                         \
  static VkResult my_##name parameters {                                                                     \
    VkResult result = fault(#name, d);                                                                       \
    return result ? result : next.name arguments;                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
MAKERS(DEFINE_MAKER)
OTHERS(DEFINE_OTHER)
ON_CHILDREN(DEFINE_ON_CHILD)

static VkResult my_vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                         size_t size, void *data, VkDeviceSize stride,
                                         VkQueryResultFlags flags) {
  VkResult result = fault("vkGetQueryPoolResults", device);
  result = result
               ? result
               : NEXT(vkGetQueryPoolResults, device)(device, pool, first, count, size, data, stride, flags);
  if (layer.frozen)
    memset(data, 0, size);
  return result;
}

/* Idleness */

static VkResult my_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence) {
  VkResult result = fault("vkQueueSubmit", queue);
  if (result)
    return result;
  g_mutex_lock(&mutex);
  Device *own = device_of(queue);
  VkDevice device = own->handle;
  layer.submissions++;
  layer.idle += !own->last_fence || NEXT(vkGetFenceStatus, device)(device, own->last_fence) == VK_SUCCESS;
  own->last_fence = g_getenv("VKF_COUNT_IDLE") ? fence : VK_NULL_HANDLE;
  g_mutex_unlock(&mutex);
  return next.vkQueueSubmit(queue, count, info, fence);
}

static VkResult my_vkResetFences(VkDevice device, uint32_t count, const VkFence *fences) {
  g_mutex_lock(&mutex);
  if (*fences == device_of(device)->last_fence)
    device_of(device)->last_fence = VK_NULL_HANDLE;
  g_mutex_unlock(&mutex);
  VkResult result = fault("vkResetFences", device);
  return result ? result : NEXT(vkResetFences, device)(device, count, fences);
}

/* Memory */

static Shadow *shadow_of(VkDeviceMemory memory) {
  g_mutex_lock(&mutex);
  Shadow *shadow = g_hash_table_lookup(layer.shadows, &memory);
  g_mutex_unlock(&mutex);
  return shadow;
}

static void free_shadow(void *shadow) {
  g_free(((Shadow *)shadow)->copy);
  g_free(shadow);
}

static VkResult my_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
  VkMemoryAllocateInfo real = *info;
  real.memoryTypeIndex = layer.minimal ? 0 : info->memoryTypeIndex;
  if (layer.minimal && (info->memoryTypeIndex == TINY_MEMORY || info->memoryTypeIndex == AMD_MEMORY))
    g_error("memory of a type that is not allowed was asked for");
  memset(memory, GARBAGE, sizeof *memory);
  VkResult result = fault("vkAllocateMemory", device);
  result = result ? result : NEXT(vkAllocateMemory, device)(device, &real, allocator, memory);
  if (result || !layer.minimal)
    return result;
  /* New memory is not blank either. */
  Shadow shadow = {info->allocationSize};
  NEXT(vkMapMemory, device)(device, *memory, 0, VK_WHOLE_SIZE, 0, &shadow.real);
  memset(shadow.real, GARBAGE, shadow.size);
  shadow.copy = info->memoryTypeIndex == CACHED_MEMORY ? g_memdup2(shadow.real, shadow.size) : NULL;
  g_mutex_lock(&mutex);
  g_hash_table_insert(layer.shadows, g_memdup2(memory, sizeof *memory), g_memdup2(&shadow, sizeof shadow));
  g_mutex_unlock(&mutex);
  return result;
}

static void my_vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
  g_mutex_lock(&mutex);
  g_hash_table_remove(layer.shadows, &memory);
  g_mutex_unlock(&mutex);
  NEXT(vkFreeMemory, device)(device, memory, allocator);
}

static VkResult my_vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                               VkMemoryMapFlags flags, void **data) {
  VkResult result = fault("vkMapMemory", device);
  const Shadow *shadow = shadow_of(memory);
  if (result || !shadow)
    return result ? result : NEXT(vkMapMemory, device)(device, memory, offset, size, flags, data);
  if (!shadow->copy)
    g_error("memory other than the cached kind was mapped");
  *data = (char *)shadow->copy + offset;
  return VK_SUCCESS;
}

static VkResult bring_in_step(const char *call, VkDevice device, uint32_t count,
                              const VkMappedMemoryRange *ranges, gboolean to_device) {
  VkResult result = fault(call, device);
  for (const VkMappedMemoryRange *range = ranges; !result && layer.minimal && range < ranges + count;
       range++) {
    const Shadow *shadow = shadow_of(range->memory);
    char *real = (char *)shadow->real + range->offset, *copy = (char *)shadow->copy + range->offset;
    memcpy(to_device ? real : copy, to_device ? copy : real, MIN(range->size, shadow->size - range->offset));
  }
  return result;
}

static VkResult my_vkFlushMappedMemoryRanges(VkDevice device, uint32_t count,
                                             const VkMappedMemoryRange *ranges) {
  return bring_in_step("vkFlushMappedMemoryRanges", device, count, ranges, TRUE);
}

static VkResult my_vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count,
                                                  const VkMappedMemoryRange *ranges) {
  return bring_in_step("vkInvalidateMappedMemoryRanges", device, count, ranges, FALSE);
}

static void my_vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
  NEXT(vkGetBufferMemoryRequirements, device)(device, buffer, needs);
  if (layer.minimal)
    needs->memoryTypeBits = (1U << MEMORY_TYPES) - 1;
}

/* Disguises */

static void disguise(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
  if (layer.only_first && !layer.first)
    layer.first = device;
  if (!layer.gpu && device != layer.first)
    return;
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  VkPhysicalDeviceLimits *limits = &properties->limits;
  limits->maxTexelBufferElements = 1 << 16;
  limits->maxUniformBufferRange = limits->maxComputeSharedMemorySize = 1 << 14;
  limits->maxStorageBufferRange = 1 << 27;
  limits->maxMemoryAllocationCount = 4096;
  limits->maxBoundDescriptorSets = limits->maxPerStageDescriptorStorageBuffers = 4;
  limits->maxPerStageDescriptorUniformBuffers = 12;
  limits->maxPerStageDescriptorSampledImages = 16;
  limits->maxPushConstantsSize = limits->maxComputeWorkGroupInvocations = 128;
  limits->nonCoherentAtomSize = limits->minTexelBufferOffsetAlignment = 256;
  limits->minUniformBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = 256;
  for (int i = 0; i < 3; i++) {
    limits->maxComputeWorkGroupCount[i] = 65535;
    limits->maxComputeWorkGroupSize[i] = i < 2 ? 128 : 64;
  }
}

static void my_vkGetPhysicalDeviceProperties(VkPhysicalDevice device,
                                             VkPhysicalDeviceProperties *properties) {
  next.vkGetPhysicalDeviceProperties(device, properties);
  disguise(device, properties);
}

static void my_vkGetPhysicalDeviceProperties2(VkPhysicalDevice device,
                                              VkPhysicalDeviceProperties2 *properties) {
  next.vkGetPhysicalDeviceProperties2(device, properties);
  disguise(device, &properties->properties);
}

static void my_vkGetPhysicalDeviceFeatures(VkPhysicalDevice device, VkPhysicalDeviceFeatures *features) {
  next.vkGetPhysicalDeviceFeatures(device, features);
  if (layer.minimal)
    *features = (VkPhysicalDeviceFeatures){.robustBufferAccess = VK_TRUE};
}

static void my_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                                   VkPhysicalDeviceMemoryProperties *memory) {
  next.vkGetPhysicalDeviceMemoryProperties(device, memory);
  if (!layer.minimal)
    return;
  const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  memory->memoryTypeCount = MEMORY_TYPES;
  memory->memoryTypes[LOCAL_MEMORY] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  memory->memoryHeapCount = 2;
  memory->memoryHeaps[1] = (VkMemoryHeap){4096, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
  memory->memoryTypes[TINY_MEMORY] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 1};
  memory->memoryTypes[AMD_MEMORY] =
      (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD};
  memory->memoryTypes[COHERENT_MEMORY] = (VkMemoryType){visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
  memory->memoryTypes[CACHED_MEMORY] = (VkMemoryType){visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
}

static void my_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                        VkQueueFamilyProperties *families) {
  next.vkGetPhysicalDeviceQueueFamilyProperties(device, count, families);
  for (uint32_t i = 0; layer.minimal && families && i < *count; i++)
    families[i].timestampValidBits = 0;
}

/* Instances and devices */

static void read_environment(void) {
  const char *disguise = g_getenv("VKF_DISGUISE"), *text = g_getenv("VKF_FAULT");
  memset(&layer, 0, sizeof layer);
  layer.minimal = g_strcmp0(disguise, "minimal") == 0;
  layer.only_first = g_strcmp0(disguise, "first") == 0;
  layer.frozen = g_strcmp0(disguise, "frozen") == 0;
  layer.gpu = layer.minimal || layer.frozen || g_strcmp0(disguise, "gpu") == 0;
  g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);
  if (g_strv_length(words) < 3)
    return;
  g_strlcpy(layer.call, words[0], sizeof layer.call);
  layer.number = (long)g_ascii_strtoll(words[1], NULL, 10);
  g_strlcpy(layer.result, words[2], sizeof layer.result);
  layer.device = words[3] ? (long)g_ascii_strtoll(words[3], NULL, 10) : -1;
}

static VkResult my_vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                    VkInstance *instance) {
  if (layer.instance)
    g_error("an instance was leaked, or two are open at once");
  read_environment();
  VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  layer.instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  VkResult result = fault("vkCreateInstance", NULL);
  if (!result)
    result =
        ((PFN_vkCreateInstance)layer.instance_function(NULL, "vkCreateInstance"))(info, allocator, instance);
  if (result)
    return result;
  layer.instance = *instance;
  layer.shadows = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_shadow);
#define FIND(name) next.name = (PFN_##name)layer.instance_function(*instance, #name);
  INSTANCE_CALLS(FIND)
  return VK_SUCCESS;
}

static void my_vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
  if (layer.devices_open > 0)
    g_error("a device was leaked");
  g_hash_table_unref(layer.shadows);
  layer.instance = NULL;
  next.vkDestroyInstance(instance, allocator);
}

static VkResult my_vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                              VkPhysicalDevice *devices) {
  VkResult result = fault("vkEnumeratePhysicalDevices", NULL);
  return result ? result : next.vkEnumeratePhysicalDevices(instance, count, devices);
}

static VkResult my_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDevice *device) {
  VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(layer.instance, "vkCreateDevice");
  layer.device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  Device *own = &layer.devices[layer.devices_tried++];
  VkResult result = outcome("vkCreateDevice", own);
  result = result ? result : create(physical, info, allocator, device);
  if (result)
    return result;
  own->key = *(void **)*device;
  own->handle = *device;
  next.vkQueueSubmit = NEXT(vkQueueSubmit, *device);
  layer.devices_open++;
#define FIND_FOR_CHILD(name, parameters, arguments) next.name = NEXT(name, *device);
  ON_CHILDREN(FIND_FOR_CHILD)
  return VK_SUCCESS;
}

static void my_vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
  layer.devices_open--;
  if (g_getenv("VKF_COUNT_IDLE"))
    g_printerr("submissions: %ld\nidle: %ld\n", layer.submissions, layer.idle);
  NEXT(vkDestroyDevice, device)(device, allocator);
}

static PFN_vkVoidFunction my_vkGetDeviceProcAddr(VkDevice device, const char *name);
static PFN_vkVoidFunction my_vkGetInstanceProcAddr(VkInstance instance, const char *name);

#define ENTRY(name) {#name, (PFN_vkVoidFunction)my_##name},
#define ENTRY_OF(name, a, b) ENTRY(name)
static PFN_vkVoidFunction own_function(const char *name) {
  // clang-format off
  static const struct {
    const char *name;
    PFN_vkVoidFunction function;
  } entries[] = {
      MAKERS(ENTRY_OF) OTHERS(ENTRY_OF) ON_CHILDREN(ENTRY_OF) INSTANCE_CALLS(ENTRY)
      ENTRY(vkQueueSubmit) ENTRY(vkResetFences) ENTRY(vkGetQueryPoolResults)
      ENTRY(vkAllocateMemory) ENTRY(vkFreeMemory) ENTRY(vkMapMemory) ENTRY(vkGetBufferMemoryRequirements)
      ENTRY(vkFlushMappedMemoryRanges) ENTRY(vkInvalidateMappedMemoryRanges)
      ENTRY(vkCreateInstance) ENTRY(vkCreateDevice) ENTRY(vkDestroyDevice)
      ENTRY(vkGetInstanceProcAddr) ENTRY(vkGetDeviceProcAddr)
  };
  // clang-format on
  for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
    if (strcmp(entries[i].name, name) == 0)
      return entries[i].function;
  return NULL;
}

static PFN_vkVoidFunction my_vkGetDeviceProcAddr(VkDevice device, const char *name) {
  return own_function(name) ? own_function(name) : layer.device_function(device, name);
}

static PFN_vkVoidFunction my_vkGetInstanceProcAddr(VkInstance instance, const char *name) {
  return own_function(name) || !instance ? own_function(name) : layer.instance_function(instance, name);
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
  return introduce(pVersionStruct, my_vkGetInstanceProcAddr, my_vkGetDeviceProcAddr);
}
