/* A picture in memory, as a source that turns it upright. */
#pragma once

#include "image/source.h"

typedef struct {
  const guint8 *pixels; /* borrowed */
  VkfSize size;         /* as stored */
  size_t row_bytes;
  int format;      /* VKF_PIXELS_* */
  gboolean opaque; /* VKF_PIXELS_RGBA8 without the alpha bytes */
  int orientation; /* EXIF's, from 1 to 8 */
} VkfRaster;

/* Whether rows become columns. */
static inline gboolean vkf_orientation_transposes(int orientation) {
  return orientation > 4;
}

/* It borrows `self`. */
VkfSource vkf_raster_source(VkfRaster *self);
