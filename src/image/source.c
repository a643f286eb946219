#include "image/source.h"

#include "base/memory.h"

#include <math.h>

const VkfPhase vkf_phase_read = {N_("Reading the picture")};

enum { BAND_PIXELS = 1 << 17, SOURCE_PIXELS = 1 << 21 };

int vkf_source_rows(VkfSize size) {
  return CLAMP(SOURCE_PIXELS / size.width, 1, VKF_GIMP_TILE_ROWS);
}

typedef struct {
  const VkfSource *source;
  VkfRowSink sink;
  void *data;
  const VkfWatch *watch;
  float *linear; /* for each value of an integer channel */
  VkfLinear *strip;
  int strip_rows;
} Scan;

static void decode(const Scan *self, const void *pixels, size_t count) {
  const float *linear = self->linear;
  const guint8 *bytes = pixels;
  const guint16 *words = pixels;
  const float *floats = pixels;
  for (size_t i = 0; self->source->pixels == VKF_PIXELS_RGBA8 && i < count; i++, bytes += 4)
    self->strip[i] =
        (VkfLinear){linear[bytes[0]], linear[bytes[1]], linear[bytes[2]], 1} * ((float)bytes[3] / 255);
  for (size_t i = 0; self->source->pixels == VKF_PIXELS_RGBA16 && i < count; i++, words += 4)
    self->strip[i] =
        (VkfLinear){linear[words[0]], linear[words[1]], linear[words[2]], 1} * ((float)words[3] / 65535);
  for (size_t i = 0; self->source->pixels == VKF_PIXELS_LINEAR_FLOAT && i < count; i++, floats += 4) {
    /* One NaN would spoil a whole triangle. */
    gboolean usable = isfinite(floats[0] + floats[1] + floats[2] + floats[3]);
    self->strip[i] = usable ? (VkfLinear){floats[0], floats[1], floats[2], 1} * floats[3] : (VkfLinear){0};
  }
}

static gboolean scan_strip(const VkfStrip *strip, void *data, GError **error) {
  const Scan *self = data;
  VkfRect rect = strip->rect;
  size_t row_bytes = (size_t)rect.width * vkf_pixel_bytes(self->source->pixels);
  for (int row = 0; row < rect.height; row += self->strip_rows) {
    VkfRect part = {
        .y = rect.y + row, .width = rect.width, .height = MIN(self->strip_rows, rect.height - row)};
    decode(self, (const char *)strip->pixels + (size_t)row * row_bytes,
           (size_t)part.width * (size_t)part.height);
    self->sink(part, self->strip, self->data);
  }
  return vkf_watch_report(self->watch, &vkf_phase_read, (double)rect.y / self->source->size.height, error);
}

gboolean vkf_source_scan(const VkfSource *source, VkfRowSink sink, void *data, const VkfWatch *watch,
                         GError **error) {
  int levels = source->pixels == VKF_PIXELS_RGBA16 ? 65536 : 256,
      rows = MAX(BAND_PIXELS / source->size.width, 1);
  g_autofree float *linear = g_new(float, (size_t)levels);
  for (int i = 0; i < levels; i++)
    linear[i] = (float)vkf_srgb_to_linear((double)i / (levels - 1));
  g_autofree VkfLinear *strip =
      VKF_ALLOCATE(VkfLinear, (size_t)rows * (size_t)source->size.width, _("the picture"), error);
  return strip && source->read(source->data, scan_strip,
                               &(Scan){.source = source,
                                       .sink = sink,
                                       .data = data,
                                       .watch = watch,
                                       .linear = linear,
                                       .strip = strip,
                                       .strip_rows = rows},
                               error);
}
