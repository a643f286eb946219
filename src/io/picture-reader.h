/* A picture file of any kind, turned upright and in RGB. Failures name the file, also those of the source. */
#pragma once

#include "io/conversion.h"

/* It must not be moved, since the source points into it. */
typedef struct {
  VkfSource source;
  VkfResolution resolution;
  VkfPictureFile stored;
  VkfConversion conversion;

  char *path;
  FILE *file;
  guint8 *pixels; /* of a picture that is held whole, to be turned */
  VkfRaster raster;
} VkfPicture;

/* Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_picture_init(VkfPicture *self, const char *path, GError **error);
void vkf_picture_clear(VkfPicture *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfPicture, vkf_picture_clear)
