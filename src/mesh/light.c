#include "mesh/light.h"

#include "abi.h"
#include "scene/color.h"

#include <math.h>

/* Less than this is what rounding left of nothing. */
#define LEAST_ALPHA 1e-6F

enum { BAND_PIXELS = 1 << 17, SOURCE_PIXELS = 1 << 21, CURVE_STEPS = 1 << 14 };

int vkf_source_rows(VkfSize size) {
  return CLAMP(SOURCE_PIXELS / size.width, 1, VKF_GIMP_TILE_ROWS);
}

typedef struct {
  const VkfSource *source;
  VkfLightSink sink;
  void *data;
  const VkfWatch *watch;
  float *linear; /* for each value of an integer channel */
  VkfLight *band;
  int band_rows;
} Scan;

static void decode(const Scan *self, const void *pixels, size_t count) {
  const float *linear = self->linear;
  const guint8 *bytes = pixels;
  const guint16 *words = pixels;
  const float *floats = pixels;
  for (size_t i = 0; self->source->pixels == VKF_PIXELS_RGBA8 && i < count; i++, bytes += 4)
    self->band[i] =
        (VkfLight){linear[bytes[0]], linear[bytes[1]], linear[bytes[2]], 1} * ((float)bytes[3] / 255);
  for (size_t i = 0; self->source->pixels == VKF_PIXELS_RGBA16 && i < count; i++, words += 4)
    self->band[i] =
        (VkfLight){linear[words[0]], linear[words[1]], linear[words[2]], 1} * ((float)words[3] / 65535);
  for (size_t i = 0; self->source->pixels == VKF_PIXELS_LINEAR_FLOAT && i < count; i++, floats += 4) {
    /* One NaN would spoil a whole triangle. */
    gboolean usable = isfinite(floats[0] + floats[1] + floats[2] + floats[3]);
    self->band[i] = usable ? (VkfLight){floats[0], floats[1], floats[2], 1} * floats[3] : (VkfLight){0};
  }
}

static gboolean scan_strip(const VkfStrip *strip, void *data, GError **error) {
  const Scan *self = data;
  VkfRect rect = strip->rect;
  size_t row_bytes = (size_t)rect.width * vkf_pixel_bytes(self->source->pixels);
  for (int row = 0; row < rect.height; row += self->band_rows) {
    VkfRect band = {0, rect.y + row, rect.width, MIN(self->band_rows, rect.height - row)};
    decode(self, (const char *)strip->pixels + (size_t)row * row_bytes,
           (size_t)band.width * (size_t)band.height);
    self->sink(band, self->band, self->data);
  }
  return vkf_watch_report(self->watch, VKF_PHASE_READ, (double)rect.y / self->source->size.height, error);
}

gboolean vkf_source_scan(const VkfSource *source, VkfLightSink sink, void *data, const VkfWatch *watch,
                         GError **error) {
  int levels = source->pixels == VKF_PIXELS_RGBA16 ? 65536 : 256,
      rows = MAX(BAND_PIXELS / source->size.width, 1);
  g_autofree float *linear = g_new(float, (size_t)levels);
  for (int i = 0; i < levels; i++) {
    double value = (double)i / (levels - 1);
    linear[i] = (float)(source->exponent > 0 ? pow(value, source->exponent) : vkf_srgb_to_linear(value));
  }
  g_autofree VkfLight *band = g_new(VkfLight, (size_t)rows * (size_t)source->size.width);
  return source->read(source->data, scan_strip, &(Scan){source, sink, data, watch, linear, band, rows},
                      error);
}

struct VkfEncoder {
  int pixels;
  float top;                    /* of an integer channel */
  float curve[CURVE_STEPS + 2]; /* from linear to that channel, plus a half for rounding */
};

VkfEncoder *vkf_encoder_new(int pixels) {
  VkfEncoder *self = g_new(VkfEncoder, 1);
  self->pixels = pixels;
  self->top = pixels == VKF_PIXELS_RGBA16 ? 65535 : 255;
  for (size_t i = 0; i < G_N_ELEMENTS(self->curve); i++)
    self->curve[i] = (float)(vkf_linear_to_srgb((double)i / CURVE_STEPS) * self->top + 0.5);
  return self;
}

static guint encode_channel(const VkfEncoder *self, float linear) {
  float place = linear > 0 ? MIN(linear, 1) * CURVE_STEPS : 0;
  int step = (int)place;
  return (guint)(self->curve[step] + (self->curve[step + 1] - self->curve[step]) * (place - (float)step));
}

typedef union {
  guint8 bytes[4];
  guint16 words[4];
  VkfLight floats;
} Pixel;

static Pixel encode_pixel(const VkfEncoder *self, VkfLight light) {
  Pixel pixel = {.floats = {0}};
  if (!(light[3] > LEAST_ALPHA))
    return pixel;
  VkfLight straight = light / light[3];
  straight[3] = light[3] > 1 - LEAST_ALPHA ? 1 : light[3];
  if (self->pixels == VKF_PIXELS_LINEAR_FLOAT)
    return (Pixel){.floats = straight};
  for (int i = 0; i < 4; i++) {
    guint value = i < 3 ? encode_channel(self, straight[i]) : (guint)lrintf(straight[3] * self->top);
    if (self->pixels == VKF_PIXELS_RGBA8)
      pixel.bytes[i] = (guint8)value;
    else
      pixel.words[i] = (guint16)value;
  }
  return pixel;
}

static gboolean same_light(VkfLight a, VkfLight b) {
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

void vkf_encode(const VkfEncoder *self, const VkfLight *light, void *pixels, size_t count) {
  VkfLight last = {0};
  Pixel pixel = encode_pixel(self, last);
  for (size_t i = 0; i < count; i++) {
    if (!same_light(light[i], last)) {
      last = light[i];
      pixel = encode_pixel(self, last);
    }
    if (self->pixels == VKF_PIXELS_RGBA8)
      memcpy((char *)pixels + i * sizeof pixel.bytes, &pixel, sizeof pixel.bytes);
    else if (self->pixels == VKF_PIXELS_RGBA16)
      memcpy((char *)pixels + i * sizeof pixel.words, &pixel, sizeof pixel.words);
    else
      memcpy((char *)pixels + i * sizeof pixel.floats, &pixel, sizeof pixel.floats);
  }
}
