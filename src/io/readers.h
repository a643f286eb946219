/* A reader for each format of picture, and what they share. */
#pragma once

#include "io/picture-file.h"

#define VKF_PNG_FIRST_BYTE 0x89

/* The file must be one that can seek, and is left at its start. */
gboolean vkf_file_is_tiff(FILE *file);
gboolean vkf_file_is_pnm(FILE *file);

/* Each reads all but the pixels. Every failure but a lack of memory is VKF_ERROR_INPUT. Clear `self`
 * afterward, whether or not it succeeds. */
gboolean vkf_png_init(VkfPictureFile *self, FILE *file, GError **error);
gboolean vkf_jpeg_init(VkfPictureFile *self, FILE *file, GError **error);
/* The first page that is no preview. */
gboolean vkf_tiff_init(VkfPictureFile *self, FILE *file, GError **error);
/* PGM and PPM, raw or plain, of up to 16 bits. */
gboolean vkf_pnm_init(VkfPictureFile *self, FILE *file, GError **error);
/* GIF, BMP, PBM, TGA, and whatever else gdk-pixbuf has a loader for. It also holds the pixels, in 8 bits. */
gboolean vkf_pixbuf_init(VkfPictureFile *self, FILE *file, GError **error);

/* For the readers */

/* Of a picture that cannot be read in strips, such as an interlaced one, and so has to fit in memory. */
#define VKF_MAX_HELD_PIXELS 250000000

/* What a header says. It is the first member of each reader's decoder. */
typedef struct {
  VkfSize size;
  VkfColorModel model;
  int pixels;
  gboolean is_interlaced; /* so that all rows come at once */
  gboolean (*read_rows)(void *decoder, VkfRect rect, guint8 *pixels, size_t row_bytes, GError **error);
} VkfHeader;

/* `read` decodes the header again, and calls the next. */
void vkf_picture_file_describe(VkfPictureFile *self, const VkfHeader *header, VkfSourceRead read);
gboolean vkf_picture_file_decode(const VkfPictureFile *self, VkfHeader *header, VkfStripSink sink,
                                 void *sink_data, GError **error);

/* Gives the picture the orientation, the resolution and the color space that it still lacks. `data` may start
 * with JPEG's "Exif" mark. Damaged metadata is no reason to refuse the pixels, so nothing fails. */
void vkf_exif_apply(VkfPictureFile *picture, const guint8 *data, size_t size);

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
