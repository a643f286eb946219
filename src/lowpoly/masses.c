#include "lowpoly/masses.h"

#include "base/memory.h"

/* A side on the right border reads one sum past it. */
static size_t stride_of(const VkfMasses *self) {
  return (size_t)self->size.width + 2;
}

gboolean vkf_masses_init(VkfMasses *self, const VkfSketch *sketch, const VkfEmphasis *emphasis, int step,
                         GError **error) {
  VkfSize size = {vkf_divide_up(sketch->full_size.width, step),
                  vkf_divide_up(sketch->full_size.height, step)};
  *self = (VkfMasses){size};
  size_t count = stride_of(self) * (size_t)size.height;
  self->colors = VKF_ALLOCATE(VkfLinear, count, _("the points"), error);
  self->squares = self->colors ? VKF_ALLOCATE(float, count, _("the points"), error) : NULL;
  self->weights = self->squares && emphasis ? VKF_ALLOCATE(float, count, _("the points"), error) : NULL;
  if (!self->squares || (emphasis && !self->weights))
    return FALSE;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      size_t at = (size_t)y * stride_of(self) + (size_t)x;
      float weight = emphasis ? vkf_emphasis_weight(emphasis, (x + 0.5) * step, (y + 0.5) * step) : 1;
      VkfLinear color =
          vkf_perceived(sketch->cells[(ptrdiff_t)(y * step / sketch->factor) * sketch->size.width +
                                      x * step / sketch->factor]);
      self->colors[at + 1] = self->colors[at] + color * weight;
      self->squares[at + 1] = self->squares[at] + vkf_dot(color, color) * weight;
      if (emphasis)
        self->weights[at + 1] = self->weights[at] + weight;
    }
  return TRUE;
}

void vkf_masses_clear(VkfMasses *self) {
  g_free(self->colors);
  g_free(self->squares);
  g_free(self->weights);
}

/* Goes down a side, and cuts each row at its middle. */
typedef struct {
  size_t row, end, stride;
  double x, slope;
} Descent;

static inline Descent descent_of(const VkfMasses *self, VkfVertex from, VkfVertex to) {
  VkfVertex top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
  double slope = (double)(bottom.x - top.x) / MAX(bottom.y - top.y, 1);
  size_t stride = stride_of(self);
  return (Descent){.row = (size_t)top.y * stride,
                   .end = (size_t)bottom.y * stride,
                   .stride = stride,
                   .x = top.x + slope / 2,
                   .slope = slope};
}

static double descend(Descent way, const float *sums) {
  double sum = 0;
  for (; way.row < way.end; way.row += way.stride) {
    const float *at = sums + way.row + (int)way.x;
    sum += at[0] + (at[1] - at[0]) * (way.x - (int)way.x);
    way.x += way.slope;
  }
  return sum;
}

/* The large sums nearly cancel around a polygon, so they add up in doubles. */
VkfMass vkf_side_mass(const VkfMasses *self, VkfVertex from, VkfVertex to) {
  Descent way = descent_of(self, from, to);
  VkfMass mass = {.weight = self->weights ? descend(way, self->weights)
                                          : (from.x + to.x) / 2.0 * abs(to.y - from.y)};
  VkfLinear cut_cells = {0};
  for (; way.row < way.end; way.row += way.stride) {
    const VkfLinear *at = self->colors + way.row + (int)way.x;
    mass.color += __builtin_convertvector(at[0], VkfLinearSum);
    cut_cells += (at[1] - at[0]) * (float)(way.x - (int)way.x);
    way.x += way.slope;
  }
  mass.color += __builtin_convertvector(cut_cells, VkfLinearSum);
  return from.y < to.y ? mass : vkf_mass_reversed(&mass);
}

double vkf_side_squares(const VkfMasses *self, VkfVertex from, VkfVertex to) {
  double sum = descend(descent_of(self, from, to), self->squares);
  return from.y < to.y ? sum : -sum;
}
