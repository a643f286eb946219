#include "explore/devices.h"

#include "base/lock.h"

struct VkfSharedDevices {
  GMutex mutex;
  char *choice;
  GPtrArray *gpus;
};

VkfSharedDevices *vkf_shared_devices_new(void) {
  VkfSharedDevices *self = g_new0(VkfSharedDevices, 1);
  g_mutex_init(&self->mutex);
  return self;
}

void vkf_shared_devices_free(VkfSharedDevices *self) {
  vkf_shared_devices_close(self);
  g_mutex_clear(&self->mutex);
  g_free(self->choice);
  g_free(self);
}

VkfRenderer *vkf_shared_devices_renderer(VkfSharedDevices *self, const char *choice, GError **error) {
  VKF_LOCK_SCOPE(&self->mutex);
  if (!self->gpus || g_strcmp0(choice, self->choice) != 0) {
    g_clear_pointer(&self->gpus, g_ptr_array_unref);
    g_free(self->choice);
    self->choice = g_strdup(choice);
    self->gpus = vkf_gpus_open(&(VkfDeviceChoice){.devices = choice}, error);
  }
  return self->gpus ? vkf_renderer_new_sharing(self->gpus, error) : NULL;
}

void vkf_shared_devices_close(VkfSharedDevices *self) {
  VKF_LOCK_SCOPE(&self->mutex);
  g_clear_pointer(&self->gpus, g_ptr_array_unref);
}
