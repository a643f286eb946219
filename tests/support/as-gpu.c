/* Preloaded, this makes every device look like a GPU with the least that Vulkan guarantees, so that lavapipe
 * runs the kernel variants that GPUs get. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for RTLD_NEXT
#include <dlfcn.h>
#include <vulkan/vulkan.h>

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties *pProperties) {
  PFN_vkGetPhysicalDeviceProperties real = NULL;
  *(void **)&real = dlsym(RTLD_NEXT, "vkGetPhysicalDeviceProperties");
  real(physicalDevice, pProperties);
  pProperties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  pProperties->limits.maxTexelBufferElements = 1 << 16;
  pProperties->limits.maxStorageBufferRange = 1 << 27;
}
