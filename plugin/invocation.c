#include "invocation.h"

#include "base/clock.h"

VkfInvocation vkf_invocation_new(void) {
  return (VkfInvocation){.image = VKF_NONE,
                         .drawables = g_array_new(FALSE, FALSE, sizeof(VkfItem)),
                         .zoom = 1,
                         .layer = VKF_NONE,
                         .keys = vkf_settings_new(&vkf_call_settings),
                         .engines = g_ptr_array_new_with_free_func((GDestroyNotify)vkf_engine_free)};
}

void vkf_invocation_clear(VkfInvocation *self) {
  g_array_unref(self->drawables);
  g_free(self->settings);
  g_ptr_array_unref(self->engines);
  vkf_call_free(self->keys);
}

VkfEngine *vkf_invocation_engine(VkfInvocation *self, const VkfKind *kind) {
  guint i = 0;
  while (i < self->engines->len && vkf_engine_kind(self->engines->pdata[i]) != kind)
    i++;
  if (i == self->engines->len)
    g_ptr_array_add(self->engines, vkf_engine_new(kind, NULL));
  vkf_engine_choose(self->engines->pdata[i], (VkfDeviceChoice){.devices = self->keys->device});
  return self->engines->pdata[i];
}

static void show_progress(const VkfPhase *phase, double fraction, void *data) {
  VkfInvocation *self = data;
  if (self->shown_phase != phase) {
    gimp_progress_set_text(_(phase->label));
    self->shown_phase = phase;
    self->phase_start = vkf_now();
  }
  g_autofree char *left =
      vkf_now() > self->last_estimate + 1 ? vkf_time_left(vkf_now() - self->phase_start, fraction) : NULL;
  if (left) {
    gimp_progress_set_text_printf("%s: %s", _(phase->label), left);
    self->last_estimate = vkf_now();
  }
  gimp_progress_update(fraction);
}

VkfWatch vkf_invocation_watch(VkfInvocation *self, const char *title) {
  self->shown_phase = NULL;
  gimp_progress_init(title);
  return (VkfWatch){.progress = show_progress, .data = self};
}
