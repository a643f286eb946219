/* The ICC profiles of BMP, GIF and WebP files, which gdk-pixbuf's loaders pass over. */
#pragma once

#include "io/picture-file.h"

/* Sets the profile, if the file has one. One that is cut short stays so, and is later found damaged. */
gboolean vkf_read_embedded_profile(VkfPictureFile *self, GError **error);
