/* A picture file of any kind, turned upright. libpng reads a PNG, in strips and at its own depth, and
 * gdk-pixbuf the others. Failures do not name the file. */
#pragma once

#include "image/raster.h"
#include "io/png-reader.h"

/* It must not be moved, since the source points into it. */
typedef struct {
  VkfSource source;
  GBytes *profile;              /* an RGB ICC profile, or NULL */
  gboolean has_other_primaries; /* than sRGB's, and no profile */
  VkfResolution resolution;

  FILE *file;
  VkfPng png;
  GBytes *pixels; /* of a picture that is held whole */
  VkfRaster raster;
} VkfPicture;

/* Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_picture_init(VkfPicture *self, const char *path, GError **error);
void vkf_picture_clear(VkfPicture *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfPicture, vkf_picture_clear)
