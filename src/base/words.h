/* key=value words. */
#pragma once

#include "base/error.h"

typedef struct {
  gboolean (*set)(const char *key, const char *text, void *data, GError **error);
  void *data;
} VkfWordSink;

gboolean vkf_word_apply(VkfWordSink sink, const char *word, GError **error);

/* Applies a settings string: such words, with shell quoting, but for the backslashes of a Windows path. It
 * may be NULL or empty. */
gboolean vkf_words_apply(VkfWordSink sink, const char *settings, GError **error);
