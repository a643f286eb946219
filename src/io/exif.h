/* The few fields of EXIF that tell how a picture looks. */
#pragma once

#include "io/picture-file.h"

/* Gives the picture the orientation, the resolution and the color space that it still lacks. `data` may start
 * with JPEG's "Exif" mark. Damaged metadata is no reason to refuse the pixels, so nothing fails. */
void vkf_exif_apply(VkfPictureFile *picture, const guint8 *data, size_t size);
