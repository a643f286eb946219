/* Devices that several threads share. They open on first use, and anew once they have been lost. Any thread
 * may call. */
#pragma once

#include "gpu/gpu.h"

typedef struct VkfDevicePool VkfDevicePool;

VkfDevicePool *vkf_device_pool_new(void);
VkfDevicePool *vkf_device_pool_ref(VkfDevicePool *self);
void vkf_device_pool_unref(VkfDevicePool *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfDevicePool, vkf_device_pool_unref)

/* An array of VkfGpu for the calling thread, which may outlive the pool. */
GPtrArray *vkf_device_pool_take(VkfDevicePool *self, const VkfDeviceChoice *choice, GError **error);

/* Whether none of them is left to work. Free them before taking others. */
gboolean vkf_gpus_are_lost(const GPtrArray *gpus);
