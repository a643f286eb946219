#include "lowpoly/emphasis.h"

#include "image/sketch.h"
#include "lowpoly/strokes.h"

#include <math.h>

enum { SIDE = VKF_MARKS_SIDE };

static guint8 mark_of(VkfLinear color) {
  double light = 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2];
  return color[3] > 0
             ? (guint8)lround(255 * MIN(color[3], 1) * vkf_linear_to_srgb(CLAMP(light / color[3], 0, 1)))
             : 0;
}

GBytes *vkf_mask_new(const VkfSource *source, GError **error) {
  g_autoptr(VkfSketch) sketch = vkf_sketch_new(source, NULL, error);
  if (!sketch)
    return NULL;
  guint8 *marks = g_malloc(VKF_MARKS);
  for (int y = 0; y < SIDE; y++) {
    int row = (int)((y + 0.5) / SIDE * source->size.height) / sketch->factor;
    for (int x = 0; x < SIDE; x++) {
      int column = (int)((x + 0.5) / SIDE * source->size.width) / sketch->factor;
      marks[y * SIDE + x] = mark_of(sketch->cells[(ptrdiff_t)row * sketch->size.width + column]);
    }
  }
  return g_bytes_new_take(marks, VKF_MARKS);
}

/* Distances are in pixels, where the brush is round. It is never so thin that it slips between the cells. */
static void paint_dab(VkfEmphasis *self, const VkfDab *dab) {
  double width = self->size.width, height = self->size.height;
  double radius = MAX(fabs(dab->radius) / VKF_STROKE_UNITS, 0.75 / SIDE) * MAX(width, height);
  double x0 = dab->from_x / VKF_STROKE_UNITS * width, dx = dab->to_x / VKF_STROKE_UNITS * width - x0;
  double y0 = dab->from_y / VKF_STROKE_UNITS * height, dy = dab->to_y / VKF_STROKE_UNITS * height - y0;
  double per_length = 1 / MAX(dx * dx + dy * dy, 1e-9), across = width / SIDE, down = height / SIDE;
  int left = (int)MAX((x0 + MIN(dx, 0) - radius) / across, 0);
  int right = (int)MIN((x0 + MAX(dx, 0) + radius) / across, SIDE - 1);
  int top = (int)MAX((y0 + MIN(dy, 0) - radius) / down, 0);
  int bottom = (int)MIN((y0 + MAX(dy, 0) + radius) / down, SIDE - 1);
  for (int row = top; row <= bottom; row++)
    for (int column = left; column <= right; column++) {
      double x = (column + 0.5) * across - x0, y = (row + 0.5) * down - y0;
      double along = CLAMP((x * dx + y * dy) * per_length, 0, 1);
      x -= along * dx;
      y -= along * dy;
      if (x * x + y * y <= radius * radius)
        self->marks[row * SIDE + column] = dab->radius > 0 ? 255 : 0;
    }
}

void vkf_emphasis_paint(VkfEmphasis *self, const char *strokes) {
  g_autoptr(GArray) dabs = vkf_strokes_parse(strokes, NULL);
  for (guint i = 0; i < dabs->len; i++)
    paint_dab(self, &g_array_index(dabs, VkfDab, i));
}

VkfEmphasis *vkf_emphasis_new(const VkfStyle *style, GBytes *mask, VkfSize size) {
  VkfEmphasis *self = g_new0(VkfEmphasis, 1);
  self->size = size;
  for (int mark = 0; mark < 256; mark++)
    self->weights[mark] = (float)pow(style->emphasis, mark / 255.0);
  if (mask)
    memcpy(self->marks, g_bytes_get_data(mask, NULL), VKF_MARKS);
  if (style->strokes)
    vkf_emphasis_paint(self, style->strokes);
  return self;
}
