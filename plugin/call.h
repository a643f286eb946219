/* The keys that belong to a call of a filter, and are never saved. */
#pragma once

#include "base/settings.h"
#include "base/words.h"

typedef enum { VKF_PRECISION_8, VKF_PRECISION_16, VKF_PRECISION_FLOAT } VkfPrecision;

typedef struct {
  char *device;
  char *layer_name;
  gboolean replace;
  int precision; /* VkfPrecision */
} VkfCall;

extern const VkfSettingTable vkf_call_settings;

static inline void vkf_call_free(VkfCall *self) {
  vkf_settings_free(&vkf_call_settings, self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfCall, vkf_call_free)

/* Applies a settings string: the call's own keys to `self`, and all others to `rest`. */
gboolean vkf_call_apply(VkfCall *self, VkfWordSink rest, const char *settings, GError **error);
