#include "escape/scene/trap-picture.h"

#include "image/pixels.h"

#include <math.h>

enum { CHANNELS = 4 };

static size_t area_of(VkfSize size) {
  return (size_t)size.width * (size_t)size.height;
}

void vkf_stamp_clear(VkfStamp *self) {
  g_clear_pointer(&self->colors, g_free);
}

/* Takes `converter`. The number of bytes that it gave, or 0 unless it came to the end of both. */
static size_t convert(void *converter, const void *in, size_t in_size, void *out, size_t out_size) {
  size_t read = 0, written = 0;
  GConverterResult result = g_converter_convert(converter, in, in_size, out, out_size,
                                                G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
  g_object_unref(converter);
  return result == G_CONVERTER_FINISHED && read == in_size ? written : 0;
}

static const char *parse_side(const char *text, char end, int *side) {
  char *rest = NULL;
  guint64 number = text && g_ascii_isdigit(*text) ? g_ascii_strtoull(text, &rest, 10) : 0;
  *side = (int)MIN(number, VKF_MAX_STAMP_SIDE);
  return number >= 1 && number <= VKF_MAX_STAMP_SIDE && *rest == end ? rest + 1 : NULL;
}

gboolean vkf_stamp_parse(VkfStamp *self, const char *text, GError **error) {
  *self = (VkfStamp){0};
  const char *data = parse_side(parse_side(text, 'x', &self->size.width), ':', &self->size.height);
  if (!data || strlen(text) > VKF_MAX_STAMP_TEXT)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("expected a picture as it is saved, of at most %d pixels a side and %d characters"),
                    VKF_MAX_STAMP_SIDE, VKF_MAX_STAMP_TEXT);
  size_t packed_size = 0, size = CHANNELS * area_of(self->size);
  g_autofree guint8 *packed = g_base64_decode(data, &packed_size);
  g_autofree guint8 *bytes = g_malloc(size);
  if (packed_size == 0 || convert(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB), packed, packed_size,
                                  bytes, size) != size)
    return vkf_fail(error, VKF_ERROR_INPUT, _("the picture's data is damaged"));
  for (size_t i = CHANNELS; i < size; i++)
    bytes[i] += bytes[i - CHANNELS];
  float linear[256];
  for (int i = 0; i < 256; i++)
    linear[i] = (float)vkf_srgb_to_linear(i / 255.0);
  self->colors = g_new(VkfLinear, area_of(self->size));
  for (size_t i = 0; i < area_of(self->size); i++) {
    const guint8 *pixel = bytes + CHANNELS * i;
    self->colors[i] =
        (VkfLinear){linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], 1} * ((float)pixel[3] / 255);
  }
  return TRUE;
}

static char *format(const VkfStamp *self) {
  size_t size = CHANNELS * area_of(self->size), room = 2 * size + 64;
  g_autofree VkfEncoder *encoder = vkf_encoder_new(VKF_PIXELS_RGBA8);
  g_autofree guint8 *bytes = g_malloc(size);
  g_autofree guint8 *packed = g_malloc(room);
  vkf_encode(encoder, self->colors, bytes, area_of(self->size));
  for (size_t i = size; i-- > CHANNELS;)
    bytes[i] -= bytes[i - CHANNELS];
  g_autofree char *data = g_base64_encode(
      packed, convert(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1), bytes, size, packed, room));
  return g_strdup_printf("%dx%d:%s", self->size.width, self->size.height, data);
}

/* Each new pixel is the mean of a square of `factor` old ones a side. */
typedef struct {
  VkfStamp stamp;
  int factor;
} Reduction;

static Reduction reduction_of(VkfSize size, int factor) {
  size = (VkfSize){(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
  return (Reduction){{size, g_new0(VkfLinear, area_of(size))}, factor};
}

static void reduce(VkfRect band, const VkfLinear *colors, void *data) {
  const Reduction *self = data;
  float share = 1 / (float)(self->factor * self->factor);
  for (int y = band.y; y < band.y + band.height; y++) {
    VkfLinear *row = self->stamp.colors + (ptrdiff_t)(y / self->factor) * self->stamp.size.width;
    for (int x = 0; x < band.width; x++)
      row[x / self->factor] += *colors++ * share;
  }
}

void vkf_stamp_halve(VkfStamp *self) {
  Reduction half = reduction_of(self->size, 2);
  reduce((VkfRect){0, 0, self->size.width, self->size.height}, self->colors, &half);
  vkf_stamp_clear(self);
  *self = half.stamp;
}

char *vkf_stamp_text(const VkfSource *source, GError **error) {
  int longer = MAX(source->size.width, source->size.height);
  Reduction reduction = reduction_of(source->size, (longer + VKF_MAX_STAMP_SIDE - 1) / VKF_MAX_STAMP_SIDE);
  gboolean was_read = vkf_source_scan(source, reduce, &reduction, NULL, error);
  g_auto(VkfStamp) stamp = reduction.stamp;
  if (was_read)
    vkf_source_to_srgb(source, stamp.colors, area_of(stamp.size));
  for (; was_read; vkf_stamp_halve(&stamp)) {
    g_autofree char *text = format(&stamp);
    if (strlen(text) <= VKF_MAX_STAMP_TEXT)
      return g_steal_pointer(&text);
  }
  return NULL;
}
