/* A picture reduced to about a million pixels: enough to find its edges, and for a preview. */
#pragma once

#include "image/linear.h"
#include "image/source.h"

#include <math.h>

typedef struct {
  VkfSize full_size, size;
  int factor; /* each cell is the mean of so many pixels squared; the last ones may have fewer */
  VkfLinear *cells;
} VkfSketch;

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
