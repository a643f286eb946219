#include "gpu/pool.h"

#include "base/lock.h"
#include "gpu/private.h"

struct VkfDevicePool {
  GMutex mutex;
  char *devices;
  VkfSelfCheck check;
  GPtrArray *gpus; /* the first taker's */
};

VkfDevicePool *vkf_device_pool_new(void) {
  VkfDevicePool *self = g_atomic_rc_box_new0(VkfDevicePool);
  g_mutex_init(&self->mutex);
  return self;
}

VkfDevicePool *vkf_device_pool_ref(VkfDevicePool *self) {
  return g_atomic_rc_box_acquire(self);
}

static void clear(void *data) {
  VkfDevicePool *self = data;
  g_clear_pointer(&self->gpus, g_ptr_array_unref);
  g_mutex_clear(&self->mutex);
  g_free(self->devices);
}

void vkf_device_pool_unref(VkfDevicePool *self) {
  g_atomic_rc_box_release_full(self, clear);
}

gboolean vkf_gpus_are_lost(const GPtrArray *gpus) {
  for (guint i = 0; i < gpus->len; i++)
    if (!g_atomic_int_get(&((const VkfGpu *)gpus->pdata[i])->device->is_lost))
      return FALSE;
  return TRUE;
}

GPtrArray *vkf_device_pool_take(VkfDevicePool *self, const VkfDeviceChoice *choice, GError **error) {
  VKF_LOCK_SCOPE(&self->mutex);
  if (self->gpus && g_strcmp0(choice->devices, self->devices) == 0 &&
      (!choice->check || choice->check == self->check) && !vkf_gpus_are_lost(self->gpus))
    return vkf_gpus_share(self->gpus, error);
  g_clear_pointer(&self->gpus, g_ptr_array_unref);
  g_free(self->devices);
  self->devices = g_strdup(choice->devices);
  self->check = choice->check;
  self->gpus = vkf_gpus_open(choice, error);
  return self->gpus ? g_ptr_array_ref(self->gpus) : NULL;
}
