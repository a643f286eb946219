/* What a caller asks for in key=value words: a scene, and the keys that belong to the call. */
#pragma once

#include "io/call.h"
#include "io/load.h"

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

VkfWordSink vkf_request_sink(VkfRequest *self);

/* The settings string that loads this file. */
char *vkf_settings_to_load(const char *path);

/* vkf_words_apply with that sink. */
gboolean vkf_request_apply(VkfRequest *self, const char *settings, GError **error);
