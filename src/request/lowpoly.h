/* What a caller asks of the low-poly filter in key=value words. */
#pragma once

#include "base/words.h"
#include "lowpoly/style.h"

typedef struct {
  VkfStyle *style;
  GBytes *points; /* those of the style's file, once loaded */
} VkfLowpolyRequest;

VkfLowpolyRequest vkf_lowpoly_request_new(void);
void vkf_lowpoly_request_clear(VkfLowpolyRequest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfLowpolyRequest, vkf_lowpoly_request_clear)

VkfWordSink vkf_lowpoly_request_sink(VkfLowpolyRequest *self);

/* Reads the file that the style now names, if any. */
gboolean vkf_lowpoly_request_load(VkfLowpolyRequest *self, GError **error);
