/* The command line of vkfractal, checked. */
#pragma once

#include "cli/common.h"
#include "io/image-writer.h"
#include "movie/movie.h"
#include "request/fractal.h"

typedef struct {
  VkfCommonOptions common;
  VkfRequest request;
  VkfEntryFile listed; /* for --list-entries */
  VkfSize size;
  VkfRect region;
  VkfImageSpec picture, counts; /* no path: not asked for */
  VkfMoviePath movie;           /* no frames: a still */
  int first_frame, last_frame;
  gboolean print_scene, verify, find_minibrot, unskew, list_entries;
  gboolean benchmark;
} VkfOptions;

/* Clear `self` afterward, whether or not this succeeds. --help prints and exits. */
gboolean vkf_options_parse(VkfOptions *self, int argc, char **argv, GError **error);
void vkf_options_clear(VkfOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfOptions, vkf_options_clear)
