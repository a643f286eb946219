#include "image/sketch.h"

#include "base/memory.h"

#include <math.h>

#define MOST_CELLS 1e6

static void add_rows(VkfRect strip, const VkfLinear *colors, void *data) {
  const VkfSketch *self = data;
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

VkfSketch *vkf_sketch_new(const VkfSource *source, const VkfWatch *watch, GError **error) {
  VkfSize full = source->size;
  int factor = (int)ceil(sqrt((double)full.width * full.height / MOST_CELLS));
  VkfSize size = {vkf_divide_up(full.width, factor), vkf_divide_up(full.height, factor)};
  g_autoptr(VkfSketch) self = g_atomic_rc_box_new(VkfSketch);
  *self = (VkfSketch){
      .full_size = full,
      .size = size,
      .factor = factor,
      .cells = VKF_ALLOCATE(VkfLinear, (size_t)size.width * (size_t)size.height, _("the picture"), error)};
  return self->cells && vkf_source_scan(source, add_rows, self, watch, error) ? g_steal_pointer(&self) : NULL;
}

VkfSketch *vkf_sketch_ref(VkfSketch *self) {
  return self ? g_atomic_rc_box_acquire(self) : NULL;
}

static void clear(void *self) {
  g_free(((VkfSketch *)self)->cells);
}

void vkf_sketch_unref(VkfSketch *self) {
  if (self)
    g_atomic_rc_box_release_full(self, clear);
}
