#include "image/area-sums.h"

#include <math.h>

typedef double Sum __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));

struct VkfAreaSums {
  VkfSize size, cells;
  int cell;
  Sum corners[]; /* of all that lies above and left of each corner of a cell */
};

/* In pixels, along a side of this length. */
static int cell_length(int index, int cell, int side) {
  return MIN(cell, side - index * cell);
}

VkfMosaic vkf_mosaic_new(VkfSize size, int most_cells) {
  int cell = (int)ceil(sqrt((double)size.width * size.height / most_cells));
  VkfSize cells = {vkf_divide_up(size.width, cell), vkf_divide_up(size.height, cell)};
  return (VkfMosaic){.size = size,
                     .cell = cell,
                     .cells = cells,
                     .means = g_new0(VkfLinear, (size_t)cells.width * (size_t)cells.height)};
}

void vkf_mosaic_clear(VkfMosaic *self) {
  g_clear_pointer(&self->means, g_free);
}

static void add_rows(VkfRect strip, const VkfLinear *colors, void *data) {
  const VkfMosaic *self = data;
  for (int y = strip.y; y < strip.y + strip.height; y++) {
    int row = y / self->cell, rows = cell_length(row, self->cell, self->size.height);
    for (int column = 0; column < self->cells.width; column++) {
      int columns = cell_length(column, self->cell, self->size.width);
      VkfLinear sum = {0};
      for (int i = 0; i < columns; i++)
        sum += *colors++;
      self->means[(size_t)row * (size_t)self->cells.width + (size_t)column] += sum / (float)(rows * columns);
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
  return vkf_mosaic_read(
      self, &(VkfSource){.size = self->size, .pixels = pixels, .read = read_strip, .data = (void *)strip},
      error);
}

VkfAreaSums *vkf_area_sums_new(const VkfMosaic *mosaic) {
  size_t stride = (size_t)mosaic->cells.width + 1;
  VkfAreaSums *self = g_malloc0(sizeof *self + stride * ((size_t)mosaic->cells.height + 1) * sizeof(Sum));
  self->size = mosaic->size;
  self->cells = mosaic->cells;
  self->cell = mosaic->cell;
  const VkfLinear *mean = mosaic->means;
  for (int y = 0; y < self->cells.height; y++) {
    Sum row = {0}, *above = self->corners + (size_t)y * stride + 1;
    double rows = cell_length(y, self->cell, self->size.height);
    for (int x = 0; x < self->cells.width; x++, mean++) {
      for (int i = 0; i < 4; i++)
        row[i] += isfinite((*mean)[i]) ? rows * cell_length(x, self->cell, self->size.width) * (*mean)[i] : 0;
      above[stride + (size_t)x] = above[x] + row;
    }
  }
  return self;
}

/* A position along one side: the cell that it is in, and how far through that. */
typedef struct {
  double pixels;
  size_t cell;
  double share;
} Edge;

static Edge edge_at(double position, int cell, int side) {
  position = CLAMP(position, 0, side);
  int index = MIN((int)position, side - 1) / cell;
  return (Edge){position, (size_t)index, (position - index * cell) / cell_length(index, cell, side)};
}

static void add_corner(const VkfAreaSums *self, Edge x, Edge y, double sign, Sum *total) {
  const Sum *upper = self->corners + y.cell * ((size_t)self->cells.width + 1) + x.cell;
  const Sum *lower = upper + self->cells.width + 1;
  *total += sign * ((1 - y.share) * (upper[0] + x.share * (upper[1] - upper[0])) +
                    y.share * (lower[0] + x.share * (lower[1] - lower[0])));
}

VkfLinear vkf_area_mean(const VkfAreaSums *self, VkfWindow window) {
  Edge left = edge_at(window.x, self->cell, self->size.width);
  Edge right = edge_at(window.x + window.width, self->cell, self->size.width);
  Edge top = edge_at(window.y, self->cell, self->size.height);
  Edge bottom = edge_at(window.y + window.height, self->cell, self->size.height);
  Sum total = {0};
  add_corner(self, left, top, 1, &total);
  add_corner(self, right, top, -1, &total);
  add_corner(self, left, bottom, -1, &total);
  add_corner(self, right, bottom, 1, &total);
  total /= MAX((right.pixels - left.pixels) * (bottom.pixels - top.pixels), 1e-6);
  return __builtin_convertvector(total, VkfLinear);
}
