#include "image/raster.h"

#include "base/memory.h"

static VkfSize upright_size(const VkfRaster *self) {
  return vkf_orientation_transposes(self->orientation) ? (VkfSize){self->size.height, self->size.width}
                                                       : self->size;
}

/* Where the upright picture starts in the stored one, and the bytes to its next column and row. */
typedef struct {
  const guint8 *start;
  ptrdiff_t across, down;
} Route;

static Route route_of(const VkfRaster *self, size_t pixel_bytes) {
  int turn = self->orientation;
  gboolean from_right = turn == 2 || turn == 3 || turn == 7 || turn == 8;
  gboolean from_bottom = turn == 3 || turn == 4 || turn == 6 || turn == 7;
  const guint8 *start = self->pixels + (from_right ? (size_t)(self->size.width - 1) * pixel_bytes : 0) +
                        (from_bottom ? (size_t)(self->size.height - 1) * self->row_bytes : 0);
  ptrdiff_t column = (from_right ? -1 : 1) * (ptrdiff_t)pixel_bytes;
  ptrdiff_t row = (from_bottom ? -1 : 1) * (ptrdiff_t)self->row_bytes;
  return vkf_orientation_transposes(turn) ? (Route){start, row, column} : (Route){start, column, row};
}

static gboolean read_upright(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfRaster *self = data;
  VkfSize size = upright_size(self);
  int rows = vkf_source_rows(size);
  size_t pixel_bytes = vkf_pixel_bytes(self->format);
  Route route = route_of(self, self->opaque ? 3 : pixel_bytes);
  g_autofree guint8 *pixels =
      vkf_allocate((size_t)rows * (size_t)size.width, pixel_bytes, _("the picture"), error);
  for (int top = 0; pixels && top < size.height; top += rows) {
    VkfStrip strip = {{0, top, size.width, MIN(rows, size.height - top)}, pixels};
    guint8 *to = pixels;
    for (int y = top; y < top + strip.rect.height; y++)
      for (int x = 0; x < size.width; x++, to += pixel_bytes) {
        const guint8 *from = route.start + (y * route.down + x * route.across);
        if (self->opaque)
          memcpy(to, (guint8[]){from[0], from[1], from[2], 255}, 4);
        else
          memcpy(to, from, pixel_bytes);
      }
    if (!sink(&strip, sink_data, error))
      return FALSE;
  }
  return pixels != NULL;
}

VkfSource vkf_raster_source(VkfRaster *self) {
  return (VkfSource){.size = upright_size(self), .pixels = self->format, .read = read_upright, .data = self};
}
