/* Pictures reduced to the means of square cells. */
#pragma once

#include "image/source.h"

#include <math.h>

typedef struct {
  VkfSize full_size, size;
  int factor; /* each cell is the mean of so many pixels squared; the last ones may have fewer */
  VkfLinear *cells;
} VkfMosaic;

/* Black, with the smallest cells of which there are about `most_cells` at most. */
VkfMosaic vkf_mosaic_new(VkfSize size, int most_cells);
gboolean vkf_mosaic_read(VkfMosaic *self, const VkfSource *source, GError **error);
/* The same, piece by piece, for a picture that passes by only once. The strip has whole rows. */
gboolean vkf_mosaic_add(VkfMosaic *self, const VkfStrip *strip, int pixels, GError **error);
void vkf_mosaic_clear(VkfMosaic *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfMosaic, vkf_mosaic_clear)

/* A shared one of about a million cells: enough to find a picture's edges, and for a preview. */
typedef VkfMosaic VkfSketch;

VkfSketch *vkf_sketch_new(const VkfSource *source, const VkfWatch *watch, GError **error);

/* Both take NULL. */
VkfSketch *vkf_sketch_ref(VkfSketch *self);
void vkf_sketch_unref(VkfSketch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfSketch, vkf_sketch_unref)

typedef double VkfLinearSum __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));

static inline float vkf_dot(VkfLinear a, VkfLinear b) {
  VkfLinear terms = a * b;
  return terms[0] + terms[1] + terms[2] + terms[3];
}

/* A color on a scale whose equal steps look about equally large. */
static inline VkfLinear vkf_perceived(VkfLinear color) {
  return (VkfLinear){sqrtf(CLAMP(color[0], 0, 4)), sqrtf(CLAMP(color[1], 0, 4)), sqrtf(CLAMP(color[2], 0, 4)),
                     CLAMP(color[3], 0, 1)};
}
