#include "image/area-sums.h"

#include <math.h>

struct VkfAreaSums {
  VkfSize size, cells;
  int cell;
  VkfLinearSum corners[]; /* of all that lies above and left of each corner of a cell */
};

/* In pixels, along a side of this length. */
static int cell_length(int index, int cell, int side) {
  return MIN(cell, side - index * cell);
}

VkfAreaSums *vkf_area_sums_new(const VkfMosaic *mosaic) {
  size_t stride = (size_t)mosaic->size.width + 1;
  VkfAreaSums *self =
      g_malloc0(sizeof *self + stride * ((size_t)mosaic->size.height + 1) * sizeof(VkfLinearSum));
  self->size = mosaic->full_size;
  self->cells = mosaic->size;
  self->cell = mosaic->factor;
  const VkfLinear *mean = mosaic->cells;
  for (int y = 0; y < self->cells.height; y++) {
    VkfLinearSum row = {0}, *above = self->corners + (size_t)y * stride + 1;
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

static void add_corner(const VkfAreaSums *self, Edge x, Edge y, double sign, VkfLinearSum *total) {
  const VkfLinearSum *upper = self->corners + y.cell * ((size_t)self->cells.width + 1) + x.cell;
  const VkfLinearSum *lower = upper + self->cells.width + 1;
  *total += sign * ((1 - y.share) * (upper[0] + x.share * (upper[1] - upper[0])) +
                    y.share * (lower[0] + x.share * (lower[1] - lower[0])));
}

VkfLinear vkf_area_mean(const VkfAreaSums *self, VkfWindow window) {
  Edge left = edge_at(window.x, self->cell, self->size.width);
  Edge right = edge_at(window.x + window.width, self->cell, self->size.width);
  Edge top = edge_at(window.y, self->cell, self->size.height);
  Edge bottom = edge_at(window.y + window.height, self->cell, self->size.height);
  VkfLinearSum total = {0};
  add_corner(self, left, top, 1, &total);
  add_corner(self, right, top, -1, &total);
  add_corner(self, left, bottom, -1, &total);
  add_corner(self, right, bottom, 1, &total);
  total /= MAX((right.pixels - left.pixels) * (bottom.pixels - top.pixels), 1e-6);
  return __builtin_convertvector(total, VkfLinear);
}
