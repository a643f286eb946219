/* Memory whose size depends on the input, and which may therefore run out. */
#pragma once

#include "base/error.h"

/* Sets `error` and returns FALSE. `purpose` completes "not enough memory for". */
static inline gboolean vkf_fail_for_memory(GError **error, const char *purpose) {
  return vkf_fail(error, VKF_ERROR_FAILED, _("there is not enough memory for %s"), purpose);
}

/* Zeroed, for g_free; or NULL. */
static inline void *vkf_allocate(size_t count, size_t item_size, const char *purpose, GError **error) {
  void *memory = g_try_malloc0_n(MAX(count, 1), item_size);
  if (!memory)
    vkf_fail_for_memory(error, purpose);
  return memory;
}

#define VKF_ALLOCATE(type, count, purpose, error) ((type *)vkf_allocate(count, sizeof(type), purpose, error))
