/* TIFF files: the first page that is no preview. */
#pragma once

#include "io/picture-file.h"

/* By its first bytes. The file must be one that can seek, and is left at its start. */
gboolean vkf_file_is_tiff(FILE *file);

/* Reads all but the pixels. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_tiff_init(VkfPictureFile *self, FILE *file, GError **error);
