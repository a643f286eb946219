#include "image/sketch.h"

#include "base/memory.h"

#include <math.h>

#define MOST_CELLS 1e6

static void add_band(VkfRect band, const VkfLinear *colors, void *data) {
  const VkfSketch *self = data;
  for (int y = band.y; y < band.y + band.height; y++) {
    int row = y / self->factor, rows = MIN(self->factor, self->full_size.height - row * self->factor);
    VkfLinear *cell = self->cells + (size_t)row * (size_t)self->size.width;
    for (int x = 0; x < band.width; x += self->factor) {
      int columns = MIN(self->factor, band.width - x);
      VkfLinear sum = {0};
      for (int i = 0; i < columns; i++)
        sum += *colors++;
      *cell++ += sum / (float)(rows * columns);
    }
  }
}

VkfSketch *vkf_sketch_new(const VkfSource *source, const VkfWatch *watch, GError **error) {
  VkfSize full = source->size;
  int factor = (int)ceil(sqrt((double)full.width * full.height / MOST_CELLS));
  VkfSize size = {vkf_divide_up(full.width, factor), vkf_divide_up(full.height, factor)};
  g_autoptr(VkfSketch) self = g_new(VkfSketch, 1);
  *self =
      (VkfSketch){full, size, factor,
                  VKF_ALLOCATE(VkfLinear, (size_t)size.width * (size_t)size.height, _("the picture"), error)};
  return self->cells && vkf_source_scan(source, add_band, self, watch, error) ? g_steal_pointer(&self) : NULL;
}

void vkf_sketch_free(VkfSketch *self) {
  if (self)
    g_free(self->cells);
  g_free(self);
}
