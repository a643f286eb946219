#include "explore/surface.h"

#include <math.h>

gboolean vkf_surface_add(const VkfStrip *strip, void *surface, G_GNUC_UNUSED GError **error) {
  size_t width = (size_t)strip->rect.width;
  guint32 *to = (guint32 *)(void *)cairo_image_surface_get_data(surface) + (size_t)strip->rect.y * width;
  const guint8 *from = strip->pixels;
  for (size_t i = 0; i < width * (size_t)strip->rect.height; i++, from += 4) {
    guint32 alpha = from[3];
    to[i] = alpha << 24 | from[0] * alpha / 255 << 16 | from[1] * alpha / 255 << 8 | from[2] * alpha / 255;
  }
  cairo_surface_mark_dirty(surface);
  return TRUE;
}

VkfSize vkf_size_fit(VkfSize shape, VkfSize room) {
  double scale = fmin((double)room.width / shape.width, (double)room.height / shape.height);
  return (VkfSize){MAX((int)lround(shape.width * scale), 1), MAX((int)lround(shape.height * scale), 1)};
}
