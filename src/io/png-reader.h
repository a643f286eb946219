/* PNG files. */
#pragma once

#include "io/picture-file.h"

#define VKF_PNG_FIRST_BYTE 0x89

/* Reads all but the pixels. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_png_init(VkfPictureFile *self, FILE *file, GError **error);
