/* What any call has: key=value words, and among them the keys that are never saved. */
#pragma once

#include "scene/settings.h"

typedef enum { VKF_PRECISION_8, VKF_PRECISION_16, VKF_PRECISION_FLOAT } VkfPrecision;

typedef struct {
  char *device;
  char *layer_name;
  gboolean replace;
  int precision; /* VkfPrecision */
} VkfCall;

extern const VkfSettingTable vkf_call_settings;

/* Where words go. */
typedef struct {
  VkfCall *call;
  gboolean in_gimp;
  gboolean (*set)(const char *key, const char *text, void *data, GError **error); /* for all other keys */
  void *data;
} VkfWordSink;

/* Applies one key=value word. */
gboolean vkf_word_apply(const VkfWordSink *sink, const char *word, GError **error);

/* Applies a settings string: such words, with shell quoting. It may be NULL or empty. */
gboolean vkf_words_apply(const VkfWordSink *sink, const char *settings, GError **error);
