/* PGM and PPM, raw or plain, of up to 16 bits. */
#pragma once

#include "io/picture-file.h"

/* Leaves the file at its start. */
gboolean vkf_file_is_pnm(FILE *file);

/* Reads the header. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_pnm_init(VkfPictureFile *self, FILE *file, GError **error);
