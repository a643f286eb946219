#include "image/sketch.h"

#include "base/memory.h"

enum { SKETCH_CELLS = 1000000 };

static VkfMosaic without_cells(VkfSize size, int most_cells) {
  int factor = (int)ceil(sqrt((double)size.width * size.height / most_cells));
  return (VkfMosaic){size, {vkf_divide_up(size.width, factor), vkf_divide_up(size.height, factor)}, factor};
}

VkfMosaic vkf_mosaic_new(VkfSize size, int most_cells) {
  VkfMosaic self = without_cells(size, most_cells);
  self.cells = g_new0(VkfLinear, (size_t)self.size.width * (size_t)self.size.height);
  return self;
}

void vkf_mosaic_clear(VkfMosaic *self) {
  g_clear_pointer(&self->cells, g_free);
}

static void add_rows(VkfRect strip, const VkfLinear *colors, void *data) {
  const VkfMosaic *self = data;
  for (int y = strip.y; y < strip.y + strip.height; y++) {
    int row = y / self->factor, rows = MIN(self->factor, self->full_size.height - row * self->factor);
    VkfLinear *cell = self->cells + (size_t)row * (size_t)self->size.width;
    for (int x = 0; x < strip.width; x += self->factor) {
      int columns = MIN(self->factor, strip.width - x);
      VkfLinear sum = {0};
      for (int i = 0; i < columns; i++)
        sum += *colors++;
      *cell++ += sum / (float)(rows * columns);
    }
  }
}

gboolean vkf_mosaic_read(VkfMosaic *self, const VkfSource *source, GError **error) {
  return vkf_source_scan(source, add_rows, self, NULL, error);
}

static gboolean read_strip(void *strip, VkfStripSink sink, void *sink_data, GError **error) {
  return sink(strip, sink_data, error);
}

gboolean vkf_mosaic_add(VkfMosaic *self, const VkfStrip *strip, int pixels, GError **error) {
  VkfSource source = {.size = self->full_size, .pixels = pixels, .read = read_strip, .data = (void *)strip};
  return vkf_mosaic_read(self, &source, error);
}

VkfSketch *vkf_sketch_new(const VkfSource *source, const VkfWatch *watch, GError **error) {
  g_autoptr(VkfSketch) self = g_atomic_rc_box_new(VkfSketch);
  *self = without_cells(source->size, SKETCH_CELLS);
  self->cells =
      VKF_ALLOCATE(VkfLinear, (size_t)self->size.width * (size_t)self->size.height, _("the picture"), error);
  return self->cells && vkf_source_scan(source, add_rows, self, watch, error) ? g_steal_pointer(&self) : NULL;
}

VkfSketch *vkf_sketch_ref(VkfSketch *self) {
  return self ? g_atomic_rc_box_acquire(self) : NULL;
}

void vkf_sketch_unref(VkfSketch *self) {
  if (self)
    g_atomic_rc_box_release_full(self, (GDestroyNotify)vkf_mosaic_clear);
}
