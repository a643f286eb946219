/* An array whose growth can fail, for those that may outgrow the memory. */
#pragma once

#include "base/error.h"

typedef struct {
  size_t item_size;
  char *data;
  guint len, room;
} VkfArray;

#define VKF_ARRAY_OF(type) ((VkfArray){sizeof(type)})
#define VKF_ARRAY_AT(array, type, index) (((type *)(void *)(array).data)[index])

/* Makes room for `more` items. `purpose` completes "not enough memory for", and is untranslated, since this
 * is called for each item. */
gboolean vkf_array_reserve(VkfArray *self, size_t more, const char *purpose, GError **error);

/* Appends items for which there is room, or zeros for NULL. Returns the index of the first. */
guint vkf_array_add(VkfArray *self, const void *items, guint count);

void vkf_array_clear(VkfArray *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfArray, vkf_array_clear)

/* Leaves the array empty. */
GBytes *vkf_array_to_bytes(VkfArray *self);
