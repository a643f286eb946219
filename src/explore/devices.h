/* The devices that all previews of a dialog share. They open on first use. Any thread may call. */
#pragma once

#include "escape/render/renderer.h"

typedef struct VkfSharedDevices VkfSharedDevices;

VkfSharedDevices *vkf_shared_devices_new(void);

/* Its renderers may outlive it. */
void vkf_shared_devices_free(VkfSharedDevices *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfSharedDevices, vkf_shared_devices_free)

/* A new renderer on the devices that `choice` names. */
VkfRenderer *vkf_shared_devices_renderer(VkfSharedDevices *self, const char *choice, GError **error);

/* After a device was lost: the next renderer opens them anew. */
void vkf_shared_devices_close(VkfSharedDevices *self);
