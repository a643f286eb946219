/* JPEG files. */
#pragma once

#include "io/picture-file.h"

/* Reads what comes before the pixels. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_jpeg_init(VkfPictureFile *self, FILE *file, GError **error);
