#include "gegl/order.h"

#include "call.h"
#include "escape/scene/view.h"

void vkf_order_clear(VkfOrder *self) {
  g_clear_pointer(&self->settings, g_free);
  g_clear_pointer(&self->words, g_strfreev);
}

gboolean vkf_order_equal(const VkfOrder *a, const VkfOrder *b) {
  return g_strcmp0(a->settings, b->settings) == 0 &&
         g_strv_equal((const char *const *)a->words, (const char *const *)b->words) &&
         a->magnify == b->magnify && a->focus_x == b->focus_x && a->focus_y == b->focus_y &&
         a->time_limit == b->time_limit && gegl_rectangle_equal(&a->bounds, &b->bounds) &&
         a->format == b->format;
}

static gboolean apply_properties(const VkfOrder *self, VkfRequest *request, GError **error) {
  g_autoptr(VkfScene) before = vkf_scene_copy(request->scene);
  for (char **word = self->words; *word; word++)
    if (!vkf_word_apply(vkf_request_sink(request), *word, error))
      return FALSE;
  if (!vkf_request_catch_up(request, error))
    return FALSE;
  if (self->magnify != 1) {
    VkfSize size = {self->bounds.width, self->bounds.height};
    vkf_view_fit(request->scene, size);
    vkf_view_zoom_at(
        request->scene,
        vkf_view_place(request->scene, size, self->focus_x * size.width, self->focus_y * size.height),
        self->magnify);
  }
  /* As in the dialog, what pasted settings had automatic is measured again for another view. */
  if (vkf_scene_changes(before, request->scene) & VKF_CHANGES_VALUES)
    vkf_scene_restore_automatic(request->scene);
  return TRUE;
}

gboolean vkf_order_read(const VkfOrder *self, VkfRequest *request, char **device, GError **error) {
  if (gegl_rectangle_is_infinite_plane(&self->bounds))
    return vkf_fail(error, VKF_ERROR_INPUT, _("the input has no bounds to fill; crop it first"));
  g_autoptr(VkfCall) call = vkf_settings_new(&vkf_call_settings);
  if (!vkf_size_check((VkfSize){self->bounds.width, self->bounds.height}, error) ||
      !vkf_call_apply(call, vkf_request_sink(request), self->settings, error) ||
      !vkf_request_catch_up(request, error))
    return FALSE;
  *device = g_steal_pointer(&call->device);
  return apply_properties(self, request, error) && vkf_request_finish(request, error);
}
