/* What a picture file holds, as it is stored. Each format has a reader that fills this in, and whose every
 * failure but a lack of memory is VKF_ERROR_INPUT. */
#pragma once

#include "image/raster.h"

#include <stdio.h>

/* Of a picture that cannot be read in strips, such as an interlaced one, and so has to fit in memory. */
#define VKF_MAX_HELD_PIXELS 250000000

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
  char *scene_text, *region;    /* or NULL */
  gboolean is_tiff, has_layers; /* or pages, besides the picture that is read */
  GArray *fields;               /* of VkfField; or NULL */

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

/* For the readers */

/* Takes `content`. */
void vkf_picture_file_add_field(VkfPictureFile *self, guint32 tag, GBytes *content);

/* Each keeps an earlier value, and ignores one that is out of range. */
void vkf_picture_file_offer_resolution(VkfPictureFile *self, double x, double y);
void vkf_picture_file_offer_orientation(VkfPictureFile *self, double orientation);

gboolean vkf_check_held_size(VkfSize size, GError **error);

/* These set `error` and return FALSE. */
gboolean vkf_fail_as_cut_short(GError **error);
gboolean vkf_fail_as_damaged(GError **error, const char *reason);
gboolean vkf_fail_as_changed(GError **error);
