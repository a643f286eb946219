/* From the many ways in which a TIFF stores its samples to the one of a VkfPictureFile. */
#pragma once

#include <glib.h>

typedef struct {
  guint16 photometric, format, bits; /* as their fields have them */
  int colors;                        /* how many of a pixel's samples */
  gboolean has_alpha, is_premultiplied;
  guint16 *palette[3];
  int palette_shift; /* that leaves 8 bits */
} VkfTiffSamples;

/* A pixel's samples, from 0 to 1: the colors from the first on, and alpha last. */
enum { VKF_TIFF_ALPHA = 4 };
typedef struct {
  float at[VKF_TIFF_ALPHA + 1];
} VkfTiffPixel;

gboolean vkf_tiff_samples_are_known(const VkfTiffSamples *self);

/* Fills one `slot` of each pixel, from every `step`th sample of a row that starts with the sample `first`. */
void vkf_tiff_samples_unpack(const VkfTiffSamples *self, const guint8 *row, size_t first, size_t step,
                             VkfTiffPixel *pixels, int slot, size_t count);

/* `depth` is that of `row`. */
void vkf_tiff_samples_pack(const VkfTiffSamples *self, const VkfTiffPixel *pixels, size_t count, int depth,
                           void *row);
