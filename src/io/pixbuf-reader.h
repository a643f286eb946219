/* GIF, BMP, PBM, TGA, and whatever else gdk-pixbuf has a loader for. */
#pragma once

#include "io/picture-file.h"

/* Reads the whole picture, in 8 bits. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_pixbuf_init(VkfPictureFile *self, FILE *file, GError **error);
