/* PNG files. */
#pragma once

#include "io/picture-file.h"

#define VKF_PNG_FIRST_BYTE 0x89
/* Of the text chunks that hold its scene, and which part of an image it is. */
#define VKF_PNG_KEYWORD "vkfractal"
#define VKF_PNG_REGION_KEYWORD "vkfractal-region"

/* Reads all but the pixels. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_png_init(VkfPictureFile *self, FILE *file, GError **error);
