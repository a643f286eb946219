/* PNG files: the scene in one, and its pixels. Every failure but a lack of memory is VKF_ERROR_INPUT. */
#pragma once

#include "image/linear.h"
#include "image/source.h"

#include <stdio.h>

/* An interlaced picture cannot be read in strips, so it has to fit in memory. */
#define VKF_MAX_INTERLACED_PIXELS 250000000

typedef struct {
  FILE *file;                   /* borrowed */
  VkfSource source;             /* reads the file again from its start */
  char *scene_text, *region;    /* or NULL */
  GBytes *profile;              /* an RGB ICC profile, or NULL */
  gboolean has_other_primaries; /* than sRGB's, and no profile */
} VkfPng;

/* Reads what comes before the pixels. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_png_init(VkfPng *self, FILE *file, GError **error);
void vkf_png_clear(VkfPng *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfPng, vkf_png_clear)
