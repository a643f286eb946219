/* Vulkan's functions. The loader is opened at run time, since GIMP hides a plug-in that lacks a library, and
 * says nothing. */
#pragma once

#include "base/error.h"

#include <vulkan/vulkan_core.h>

// clang-format off
#define VKF_VULKAN_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer) \
  X(vkBindBufferMemory) X(vkCmdBindDescriptorSets) X(vkCmdBindPipeline) X(vkCmdCopyBuffer) \
  X(vkCmdDispatch) X(vkCmdDispatchIndirect) X(vkCmdFillBuffer) X(vkCmdPipelineBarrier) \
  X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdUpdateBuffer) X(vkCmdWriteTimestamp) \
  X(vkCreateBuffer) X(vkCreateBufferView) X(vkCreateCommandPool) X(vkCreateComputePipelines) \
  X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateDevice) X(vkCreateFence) \
  X(vkCreateInstance) X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateShaderModule) \
  X(vkDestroyBuffer) X(vkDestroyBufferView) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) \
  X(vkDestroyDescriptorSetLayout) X(vkDestroyDevice) X(vkDestroyFence) X(vkDestroyInstance) \
  X(vkDestroyPipeline) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) X(vkDestroyShaderModule) \
  X(vkDeviceWaitIdle) X(vkEndCommandBuffer) X(vkEnumerateDeviceExtensionProperties) \
  X(vkEnumeratePhysicalDevices) X(vkFlushMappedMemoryRanges) X(vkFreeMemory) \
  X(vkGetBufferMemoryRequirements) X(vkGetDeviceQueue) X(vkGetFenceStatus) X(vkGetPhysicalDeviceFeatures) \
  X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceProperties) \
  X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetQueryPoolResults) \
  X(vkInvalidateMappedMemoryRanges) X(vkMapMemory) X(vkQueueSubmit) X(vkResetCommandPool) \
  X(vkResetDescriptorPool) X(vkResetFences) X(vkUpdateDescriptorSets) X(vkWaitForFences)
// clang-format on

#define VKF_DECLARE_FUNCTION(name) extern G_GNUC_INTERNAL PFN_##name name;
VKF_VULKAN_FUNCTIONS(VKF_DECLARE_FUNCTION)

/* Before any of them is called. Any thread may call it. */
gboolean vkf_vulkan_load(GError **error);

/* Says what to install, and returns FALSE. */
gboolean vkf_fail_without_driver(GError **error);
