/* The command line of vkfractal, checked. */
#pragma once

#include "io/image-writer.h"
#include "io/request.h"

typedef struct {
  VkfRequest request;
  VkfSize size;
  VkfRect region;
  VkfImageSpec picture, counts; /* no path: not asked for */
  gboolean print_scene, list_devices, no_fp64, stats, verify, find_minibrot, version;
} VkfOptions;

/* Clear `self` afterward, whether or not this succeeds. --help prints and exits. */
gboolean vkf_options_parse(VkfOptions *self, int argc, char **argv, GError **error);
void vkf_options_clear(VkfOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfOptions, vkf_options_clear)
