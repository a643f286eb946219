/* Writes a picture strip by strip into a temporary file, which replaces the target only when complete. */
#pragma once

#include "image/strips.h"

#define VKF_USUAL_QUALITY 92

typedef struct VkfImageWriter VkfImageWriter;

typedef struct {
  const char *extension, *long_extension;
  int usual_depth, deepest;
  int longest_side; /* or 0 */
  gboolean holds_profile, is_lossy;
  /* A whole file is known by its ending; or by its length, from the end of its header; or else by its note,
   * which is then the last thing in it. */
  const char *ending, *header_ending;
  int pixel_bytes;
  gboolean (*begin)(VkfImageWriter *self, const char *scene_text);
  gboolean (*row)(VkfImageWriter *self, const guint8 *row);
} VkfImageFormat;

/* NumPy's, for VKF_PIXELS_COUNTS. */
extern const VkfImageFormat vkf_counts_format;

typedef struct {
  const char *path;
  const VkfImageFormat *format;
  VkfSize size;
  int pixels;           /* the VKF_PIXELS_* of the strips to come */
  const char *region;   /* borrowed: for a PNG or a TIFF of part of an image, which part; or NULL */
  const GArray *fields; /* borrowed: the VkfFields of a file of this format; or NULL */
  GBytes *profile;      /* borrowed: an ICC profile, if the format holds one; NULL is sRGB */
  gboolean is_data;     /* the stored numbers must be the same at every depth */
  VkfResolution resolution;
  int quality;   /* of a lossy format, from 1 to 100; 0 for the usual */
  char note[41]; /* empty, or a comment for the file's head, or a TIFF's end */
} VkfImageSpec;

/* Fills in format and pixels from the path's extension and `depth`: 8, 16, 32, or 0 for as much of
 * `input_depth` as the format holds. If that is 0 too, the format has its usual.
 * Floats are linear, except for data and under a profile, where they keep the integers' curve.
 * `others` lists, for the message, what else the program writes: ", .svg". */
gboolean vkf_image_spec_choose(VkfImageSpec *spec, int depth, int input_depth, const char *others,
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
