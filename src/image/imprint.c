/* An imprint is three little-endian 32-bit numbers, the format, the width and the height, and then for each
 * cell of a mosaic the tones of its red, green, blue and alpha, a byte each. */
#include "image/imprint.h"

#include "image/registration.h"

#include <math.h>

enum { FORMAT = 1, HEADER_BYTES = 12, IMPRINT_CELLS = 1 << 16, PRESENT_CELLS = 1 << 20 };

/* In levels, for a change of precision. */
enum { ROUNDING = 2 };

static size_t cell_count(const VkfMosaic *mosaic) {
  return (size_t)mosaic->size.width * (size_t)mosaic->size.height;
}

VkfMosaic vkf_imprint_start(VkfSize size) {
  return vkf_mosaic_new(size, IMPRINT_CELLS);
}

GBytes *vkf_imprint_finish(const VkfMosaic *mosaic) {
  guint32 header[] = {GUINT32_TO_LE(FORMAT), GUINT32_TO_LE(mosaic->full_size.width),
                      GUINT32_TO_LE(mosaic->full_size.height)};
  GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)header, HEADER_BYTES);
  for (size_t cell = 0; cell < cell_count(mosaic); cell++) {
    VkfLinear tones = vkf_tones(mosaic->cells[cell]);
    for (int i = 0; i < 4; i++)
      g_byte_array_append(bytes, &(guint8){(guint8)lrintf(255 * tones[i])}, 1);
  }
  return g_byte_array_free_to_bytes(bytes);
}

GBytes *vkf_imprint_take(const VkfSource *picture, GError **error) {
  g_auto(VkfMosaic) mosaic = vkf_imprint_start(picture->size);
  return vkf_mosaic_read(&mosaic, picture, error) ? vkf_imprint_finish(&mosaic) : NULL;
}

static gboolean parse(GBytes *imprint, VkfMosaic *mosaic) {
  size_t length = 0;
  const guint8 *bytes = g_bytes_get_data(imprint, &length);
  guint32 header[3] = {0};
  if (length >= HEADER_BYTES)
    memcpy(header, bytes, HEADER_BYTES);
  VkfSize size = {(int)GUINT32_FROM_LE(header[1]), (int)GUINT32_FROM_LE(header[2])};
  if (GUINT32_FROM_LE(header[0]) != FORMAT || !vkf_size_check(size, NULL))
    return FALSE;
  *mosaic = vkf_imprint_start(size);
  if (length != HEADER_BYTES + 4 * cell_count(mosaic))
    return FALSE;
  for (size_t i = 0; i < length - HEADER_BYTES; i++)
    mosaic->cells[i / 4][i % 4] = powf((float)bytes[HEADER_BYTES + i] / 255, 2);
  return TRUE;
}

static gboolean are_alike(GBytes *a, GBytes *b) {
  size_t length = 0;
  const guint8 *first = g_bytes_get_data(a, &length), *second = g_bytes_get_data(b, NULL);
  for (size_t i = 0; i < length; i++)
    if (abs(first[i] - second[i]) > ROUNDING)
      return FALSE;
  return TRUE;
}

static gboolean is_whole(const VkfFinding *finding) {
  VkfWindow window = finding->window;
  return window.x == 0 && window.y == 0 && window.width == finding->size.width &&
         window.height == finding->size.height;
}

static gboolean search(const VkfMosaic *original, const VkfSource *present, int cells, VkfFinding *finding,
                       GError **error) {
  g_auto(VkfMosaic) mosaic = vkf_mosaic_new(present->size, cells);
  if (!vkf_mosaic_read(&mosaic, present, error))
    return FALSE;
  finding->size = original->full_size;
  finding->window = vkf_register(original, &mosaic, &finding->painted);
  return TRUE;
}

gboolean vkf_imprint_find(GBytes *imprint, const VkfSource *present, VkfFinding *finding, GError **error) {
  g_auto(VkfMosaic) original = {0};
  if (!parse(imprint, &original))
    return vkf_fail(error, VKF_ERROR_INPUT, _("its thumbnail is damaged, or needs a newer vkfractal"));
  VkfSize size = original.full_size;
  *finding = (VkfFinding){size, {0, 0, size.width, size.height}};
  gboolean same_size = vkf_same_size(size, present->size);
  if (same_size) {
    g_autoptr(GBytes) again = vkf_imprint_take(present, error);
    if (!again || are_alike(imprint, again))
      return again != NULL;
  }
  if (!search(&original, present, PRESENT_CELLS, finding, error))
    return FALSE;
  finding->painted |= same_size && is_whole(finding);
  return TRUE;
}

gboolean vkf_imprint_resembles(GBytes *imprint, const VkfSource *present) {
  g_auto(VkfMosaic) original = {0};
  VkfFinding finding;
  /* Coarsely, since it may have been enlarged from any size. */
  return parse(imprint, &original) && search(&original, present, IMPRINT_CELLS / 2, &finding, NULL) &&
         is_whole(&finding) && !finding.painted;
}
