#include "explore/lowpoly-history.h"

enum { MOST_STEPS = 200 };

void vkf_lowpoly_history_init(VkfLowpolyHistory *self, const VkfLowpolyRequest *first) {
  *self = (VkfLowpolyHistory){g_array_new(FALSE, FALSE, sizeof(VkfLowpolyRequest))};
  g_array_set_clear_func(self->steps, (GDestroyNotify)vkf_lowpoly_request_clear);
  VkfLowpolyRequest copy = vkf_lowpoly_request_copy(first);
  g_array_append_val(self->steps, copy);
}

void vkf_lowpoly_history_clear(VkfLowpolyHistory *self) {
  g_array_unref(self->steps);
  g_free(self->last_key);
}

void vkf_lowpoly_history_add(VkfLowpolyHistory *self, const VkfLowpolyRequest *request, const char *key) {
  gboolean goes_on = key && g_strcmp0(key, self->last_key) == 0;
  g_array_set_size(self->steps, self->at + (goes_on ? 0 : 1));
  if (self->steps->len == MOST_STEPS)
    g_array_remove_index(self->steps, 0);
  self->at = self->steps->len;
  VkfLowpolyRequest copy = vkf_lowpoly_request_copy(request);
  g_array_append_val(self->steps, copy);
  g_free(self->last_key);
  self->last_key = g_strdup(key);
}

gboolean vkf_lowpoly_history_can_travel(const VkfLowpolyHistory *self, int way) {
  return way < 0 ? self->at > 0 : self->at + 1 < self->steps->len;
}

gboolean vkf_lowpoly_history_travel(VkfLowpolyHistory *self, int way, VkfLowpolyRequest *request) {
  if (!vkf_lowpoly_history_can_travel(self, way))
    return FALSE;
  self->at += (guint)way;
  g_clear_pointer(&self->last_key, g_free);
  vkf_lowpoly_request_clear(request);
  *request = vkf_lowpoly_request_copy(&g_array_index(self->steps, VkfLowpolyRequest, self->at));
  return TRUE;
}
