#include "io/tiff-samples.h"

#include <math.h>
#include <tiff.h>

gboolean vkf_tiff_samples_are_known(const VkfTiffSamples *self) {
  int bits = self->bits;
  if (self->photometric == PHOTOMETRIC_PALETTE || self->photometric == PHOTOMETRIC_CIELAB)
    return self->format != SAMPLEFORMAT_IEEEFP && bits >= 1 && bits <= 16;
  if (self->format == SAMPLEFORMAT_IEEEFP)
    return bits == 16 || bits == 32 || bits == 64;
  return self->format <= SAMPLEFORMAT_VOID && bits >= 1 && (bits <= 16 || bits == 32);
}

/* libtiff has put whole words in this machine's order. Other sizes are packed from the highest bit down. */
static guint32 integer_at(const guint8 *row, size_t index, size_t bits) {
  if (bits == 8)
    return row[index];
  if (bits == 16)
    return ((const guint16 *)(const void *)row)[index];
  if (bits == 32)
    return ((const guint32 *)(const void *)row)[index];
  guint32 value = 0;
  for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
    value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
  return value;
}

static float from_half(guint32 half) {
  int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
  float size = exponent == 31 ? INFINITY
                              : ldexpf((float)(exponent ? 1024 + fraction : fraction), MAX(exponent, 1) - 25);
  return half >> 15 ? -size : size;
}

static float float_at(const guint8 *row, size_t index, size_t bits) {
  return bits == 16   ? from_half(integer_at(row, index, bits))
         : bits == 32 ? ((const float *)(const void *)row)[index]
                      : (float)((const double *)(const void *)row)[index];
}

void vkf_tiff_samples_unpack(const VkfTiffSamples *self, const guint8 *row, size_t first, size_t step,
                             VkfTiffPixel *pixels, int slot, size_t count) {
  size_t bits = self->bits;
  if (self->format == SAMPLEFORMAT_IEEEFP) {
    for (size_t x = 0; x < count; x++)
      pixels[x].at[slot] = float_at(row, first + x * step, bits);
    return;
  }
  if (self->photometric == PHOTOMETRIC_PALETTE && slot == 0) {
    for (size_t x = 0; x < count; x++)
      for (int i = 0; i < 3; i++)
        pixels[x].at[i] =
            (float)(self->palette[i][integer_at(row, first + x * step, bits)] >> self->palette_shift) / 255;
    return;
  }
  /* Lab's a and b are signed, and ICC has their 0 at 128/255. */
  gboolean is_hue = self->photometric == PHOTOMETRIC_CIELAB && (slot == 1 || slot == 2);
  guint32 sign = is_hue || self->format == SAMPLEFORMAT_INT ? 1U << (bits - 1) : 0;
  float unit = (float)(1 / (is_hue ? ldexp(255, (int)bits - 8) : ldexp(1, (int)bits) - 1));
  for (size_t x = 0; x < count; x++)
    pixels[x].at[slot] = (float)(integer_at(row, first + x * step, bits) ^ sign) * unit;
}

/* Straight alpha, and gray as three colors. A pixel that is not a number is transparent. */
static VkfTiffPixel straighten(const VkfTiffSamples *self, VkfTiffPixel pixel) {
  float *at = pixel.at, alpha = self->has_alpha ? at[VKF_TIFF_ALPHA] : 1;
  gboolean is_gray = self->colors == 1 && self->photometric != PHOTOMETRIC_PALETTE;
  for (int i = 0; self->is_premultiplied && alpha > 0 && i < 4; i++)
    at[i] /= alpha;
  if (is_gray)
    at[0] = at[1] = at[2] = self->photometric == PHOTOMETRIC_MINISWHITE ? 1 - at[0] : at[0];
  at[VKF_TIFF_ALPHA] = CLAMP(alpha, 0, 1);
  return isfinite(at[0] + at[1] + at[2] + at[3] + alpha) ? pixel : (VkfTiffPixel){0};
}

void vkf_tiff_samples_pack(const VkfTiffSamples *self, const VkfTiffPixel *pixels, size_t count, int depth,
                           void *row) {
  size_t colors = (size_t)MAX(self->colors, 3), index = 0;
  for (size_t x = 0; x < count; x++) {
    VkfTiffPixel pixel = straighten(self, pixels[x]);
    for (size_t i = 0; i <= colors; i++, index++) {
      float value = pixel.at[i < colors ? i : VKF_TIFF_ALPHA];
      if (depth == 8)
        ((guint8 *)row)[index] = (guint8)lrintf(CLAMP(value, 0, 1) * 255);
      else if (depth == 16)
        ((guint16 *)row)[index] = (guint16)lrintf(CLAMP(value, 0, 1) * 65535);
      else
        ((float *)row)[index] = value;
    }
  }
}
