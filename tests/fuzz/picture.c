/* Any bytes, as a PNG, a JPEG or a TIFF, are refused with a message or give every row of a picture. */
#include "io/conversion.h"
#include "io/readers.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_PIXELS = 1 << 16 };

typedef struct {
  VkfConversion conversion;
  int rows;
} Reading;

static gboolean convert_strip(const VkfStrip *strip, void *data, G_GNUC_UNUSED GError **error) {
  Reading *self = data;
  size_t count = (size_t)strip->rect.width * (size_t)strip->rect.height;
  g_autofree void *pixels = g_malloc_n(count, vkf_pixel_bytes(self->conversion.pixels));
  if (self->conversion.changes_pixels)
    vkf_conversion_apply(&self->conversion, strip->pixels, pixels, count);
  g_assert(strip->rect.y == self->rows);
  self->rows += strip->rect.height;
  return TRUE;
}

static gboolean read_all(const VkfPictureFile *picture, GError **error) {
  const VkfSource *source = &picture->source;
  if ((double)source->size.width * source->size.height > MOST_PIXELS)
    return TRUE;
  Reading reading = {0};
  gboolean ok = vkf_conversion_init(&reading.conversion, picture, error) &&
                source->read(source->data, convert_strip, &reading, error);
  g_assert(!ok || reading.rows == source->size.height);
  vkf_conversion_clear(&reading.conversion);
  return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static gboolean (*const readers[])(VkfPictureFile *, FILE *, GError **) = {vkf_png_init, vkf_jpeg_init,
                                                                             vkf_tiff_init};
  FILE *file = tmpfile();
  g_assert(file);
  (void)fwrite(data, 1, size, file);
  for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
    (void)fseek(file, 0, SEEK_SET);
    g_autoptr(GError) error = NULL;
    g_auto(VkfPictureFile) picture;
    if (!readers[i](&picture, file, &error) || !read_all(&picture, &error))
      g_assert(error && g_utf8_validate(error->message, -1, NULL));
  }
  (void)fclose(file);
  return 0;
}
