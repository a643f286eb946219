#include "base/array.h"

#include "base/memory.h"

gboolean vkf_array_reserve(VkfArray *self, size_t more, const char *purpose, GError **error) {
  if (more <= self->room - self->len)
    return TRUE;
  size_t room = self->len + MAX(more, self->len / 4 + 64);
  char *data = room <= G_MAXINT ? g_try_realloc_n(self->data, room, self->item_size) : NULL;
  if (!data)
    return vkf_fail_for_memory(error, _(purpose));
  self->data = data;
  self->room = (guint)room;
  return TRUE;
}

guint vkf_array_add(VkfArray *self, const void *items, guint count) {
  g_assert(count <= self->room - self->len);
  char *end = self->data + self->len * self->item_size;
  if (items)
    memcpy(end, items, count * self->item_size);
  else
    memset(end, 0, count * self->item_size);
  self->len += count;
  return self->len - count;
}

void vkf_array_clear(VkfArray *self) {
  g_free(self->data);
  *self = (VkfArray){self->item_size};
}

GBytes *vkf_array_to_bytes(VkfArray *self) {
  GBytes *bytes = g_bytes_new_take(self->data, self->len * self->item_size);
  *self = (VkfArray){self->item_size};
  return bytes;
}
