/* Writes a picture strip by strip into a temporary file, which replaces the target only when complete. */
#pragma once

#include "image/strips.h"

#define VKF_USUAL_QUALITY 92

typedef struct VkfImageWriter VkfImageWriter;

typedef enum {
  VKF_IMAGE_PNG,
  VKF_IMAGE_PPM,
  VKF_IMAGE_TIFF,
  VKF_IMAGE_JPEG,
  VKF_IMAGE_COUNTS
} VkfImageFormat;

typedef struct {
  const char *path;
  VkfImageFormat format;
  VkfSize size;
  int pixels;           /* the VKF_PIXELS_* of the strips to come */
  const char *region;   /* borrowed: for a PNG or a TIFF of part of an image, which part; or NULL */
  const GArray *fields; /* borrowed: the VkfFields of a file of this format; or NULL */
  GBytes *profile;      /* borrowed: an ICC profile for any format but PPM; NULL is sRGB */
  gboolean is_data;     /* the stored numbers must be the same at every depth */
  VkfResolution resolution;
  int quality;   /* of a JPEG, from 1 to 100; 0 for the usual */
  char note[41]; /* empty, or a comment for the file's head, or a TIFF's end */
} VkfImageSpec;

/* Fills in format and pixels from the path's extension and `depth`: 8, 16, 32, or 0 for as much of
 * `input_depth` as the format holds. If that is 0 too, the format has its usual.
 * Floats are linear, except for data and under a profile, where they keep the integers' curve.
 * `extensions` lists, for the message, all that the program writes. */
gboolean vkf_image_spec_choose(VkfImageSpec *spec, int depth, int input_depth, const char *extensions,
                               GError **error);

VkfImageWriter *vkf_image_writer_new(const VkfImageSpec *spec, GError **error);

/* Before the first strip. `scene_text` may be NULL; formats that can hold it do. */
gboolean vkf_image_writer_begin(VkfImageWriter *self, const char *scene_text, GError **error);

/* A VkfStripSink whose data is the writer. */
gboolean vkf_image_writer_add(const VkfStrip *strip, void *writer, GError **error);

gboolean vkf_image_writer_finish(VkfImageWriter *self, GError **error);

/* Removes the temporary file of an unfinished picture. */
void vkf_image_writer_free(VkfImageWriter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfImageWriter, vkf_image_writer_free)
