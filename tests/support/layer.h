/* What every Vulkan layer does. */
#pragma once

#include <glib.h>
#include <vulkan/vk_layer.h>

static inline void *find_link(const void *chain, VkStructureType type) {
  const VkLayerInstanceCreateInfo *info = chain;
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO)
    info = info->pNext;
  return (void *)info;
}

static inline VkResult introduce(VkNegotiateLayerInterface *layer, PFN_vkGetInstanceProcAddr of_instance,
                                 PFN_vkGetDeviceProcAddr of_device) {
  layer->loaderLayerInterfaceVersion = 2;
  layer->pfnGetInstanceProcAddr = of_instance;
  layer->pfnGetDeviceProcAddr = of_device;
  layer->pfnGetPhysicalDeviceProcAddr = NULL;
  return VK_SUCCESS;
}
