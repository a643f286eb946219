/* What a caller asks for in key=value words: a scene, and the keys that belong to the call. */
#pragma once

#include "io/load.h"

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
  VkfLoader loader; /* its warnings are the request's own */
} VkfRequest;

/* `gimp_gradients` is NULL outside GIMP. */
VkfRequest vkf_request_new(VkfGradientFinder gimp_gradients);
void vkf_request_clear(VkfRequest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfRequest, vkf_request_clear)

/* The warnings so far, one a line; or NULL. They are then forgotten. */
char *vkf_request_take_warnings(VkfRequest *self);

/* Applies one key=value word. */
gboolean vkf_request_apply_word(VkfRequest *self, const char *word, GError **error);

/* The settings string that loads this file. */
char *vkf_settings_to_load(const char *path);

/* Applies a settings string: such words, with shell quoting. It may be NULL or empty. */
gboolean vkf_request_apply(VkfRequest *self, const char *settings, GError **error);
