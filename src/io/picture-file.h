/* What a picture file holds, as it is stored. readers.h fills it in. */
#pragma once

#include "image/raster.h"

#include <stdio.h>

typedef enum { VKF_MODEL_RGB, VKF_MODEL_GRAY, VKF_MODEL_CMYK, VKF_MODEL_LAB } VkfColorModel;

/* Metadata that is not ours, such as a copyright: a PNG's chunk or a TIFF's field. */
typedef struct {
  guint32 tag;
  GBytes *content;
} VkfField;

typedef struct {
  FILE *file; /* borrowed */
  /* Reads the file again from its start. A pixel has the model's samples, gray three times, and then straight
   * alpha. `pixels` tells only their type. */
  VkfSource source;
  VkfColorModel model;
  GBytes *profile;          /* an ICC profile, or NULL */
  gboolean implies_profile; /* by other fields, rather than holding it */
  int orientation;          /* EXIF's; 0 if unknown */
  VkfResolution resolution;
  char *scene_text, *region; /* or NULL */
  const char *extension;     /* the usual one of a format that can hold a scene */
  gboolean has_layers;       /* or pages, besides the picture that is read */
  GArray *fields;            /* of VkfField; or NULL */

  GBytes *pixels; /* of a picture that its reader holds whole */
  VkfRaster raster;
} VkfPictureFile;

void vkf_picture_file_clear(VkfPictureFile *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfPictureFile, vkf_picture_file_clear)

/* Bits a sample: 8, 16, or 32 for floats. */
static inline int vkf_picture_file_depth(const VkfPictureFile *self) {
  return 2 * (int)vkf_pixel_bytes(self->source.pixels);
}

static inline size_t vkf_picture_file_samples(const VkfPictureFile *self) {
  return self->model == VKF_MODEL_CMYK ? 5 : 4;
}

static inline size_t vkf_picture_file_row_bytes(const VkfPictureFile *self) {
  return (size_t)self->source.size.width * vkf_picture_file_samples(self) *
         (vkf_pixel_bytes(self->source.pixels) / 4);
}
