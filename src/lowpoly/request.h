/* What a caller asks of the low-poly filter in key=value words. */
#pragma once

#include "base/words.h"
#include "lowpoly/points.h"

/* The host's own masks. For a name that is not one, `find` returns NULL without an error. */
typedef struct {
  GBytes *(*find)(const char *name, void *data, GError **error);
  void *data;
} VkfMaskFinder;

typedef struct {
  VkfStyle *style;
  VkfStyleFiles files;  /* once loaded */
  VkfMaskFinder finder; /* may be empty */
} VkfLowpolyRequest;

VkfLowpolyRequest vkf_lowpoly_request_new(void);
VkfLowpolyRequest vkf_lowpoly_request_copy(const VkfLowpolyRequest *self);
void vkf_lowpoly_request_clear(VkfLowpolyRequest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfLowpolyRequest, vkf_lowpoly_request_clear)

VkfWordSink vkf_lowpoly_request_sink(VkfLowpolyRequest *self);

/* Reads the files that the style now names, if any. */
gboolean vkf_lowpoly_request_load(VkfLowpolyRequest *self, GError **error);
