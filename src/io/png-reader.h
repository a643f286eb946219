/* PNG files: the scene in one, and its pixels. Every failure but a lack of memory is VKF_ERROR_INPUT. */
#pragma once

#include "image/linear.h"
#include "image/source.h"

#include <stdio.h>

/* Of a picture that cannot be read in strips, such as an interlaced one, and so has to fit in memory. */
#define VKF_MAX_HELD_PIXELS 250000000

typedef struct {
  FILE *file;                /* borrowed */
  VkfSource source;          /* reads the file again from its start */
  char *scene_text, *region; /* or NULL */
  GBytes *profile;           /* an RGB ICC profile, or NULL */
  VkfResolution resolution;
  gboolean has_other_primaries; /* than sRGB's, and no profile */
} VkfPng;

/* Reads what comes before the pixels. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_png_init(VkfPng *self, FILE *file, GError **error);
void vkf_png_clear(VkfPng *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfPng, vkf_png_clear)
