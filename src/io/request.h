/* What a caller asks for in key=value words: a scene, and the keys that belong to the call. */
#pragma once

#include "scene/scene.h"

typedef enum { VKF_PRECISION_8, VKF_PRECISION_16, VKF_PRECISION_FLOAT } VkfPrecision;

/* The keys that are never saved, besides `load`. */
typedef struct {
  char *device;
  char *layer_name;
  gboolean replace;
  int precision; /* VkfPrecision */
} VkfCall;

extern const VkfSettingTable vkf_call_settings;

typedef struct {
  VkfScene *scene;
  VkfCall *call;
  gboolean in_gimp; /* elsewhere `device` is the only key of the call */
} VkfRequest;

VkfRequest vkf_request_new(gboolean in_gimp);
void vkf_request_clear(VkfRequest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfRequest, vkf_request_clear)

/* Applies one key=value word. */
gboolean vkf_request_apply_word(VkfRequest *self, const char *word, GError **error);

/* Applies a settings string: such words, with shell quoting. It may be NULL or empty. */
gboolean vkf_request_apply(VkfRequest *self, const char *settings, GError **error);
