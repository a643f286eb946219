/* Sums of a picture's colors over polygons, in time proportional to their height. By Green's theorem such a
 * sum is one along the polygon's sides, of each row's sum up to the side. */
#pragma once

#include "image/sketch.h"
#include "lowpoly/emphasis.h"
#include "lowpoly/mesh.h"

typedef struct {
  VkfLinearSum color; /* times weight */
  double weight;
} VkfMass;

typedef struct {
  VkfSize size;      /* in cells */
  VkfLinear *colors; /* as perceived, summed from the start of each row */
  float *squares;    /* of those colors, likewise */
  float *weights;    /* likewise; NULL if all are 1 */
} VkfMasses;

/* In cells of `step` pixels squared, at most the sketch's. `emphasis` may be NULL. Clear `self` afterward,
 * whether or not this succeeds. */
gboolean vkf_masses_init(VkfMasses *self, const VkfSketch *sketch, const VkfEmphasis *emphasis, int step,
                         GError **error);
void vkf_masses_clear(VkfMasses *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfMasses, vkf_masses_clear)

/* Between corners of cells. Those of a polygon's sides, turning from x toward y, add up to its own. */
VkfMass vkf_side_mass(const VkfMasses *self, VkfVertex from, VkfVertex to);

/* The same for the squared colors, times their weights. */
double vkf_side_squares(const VkfMasses *self, VkfVertex from, VkfVertex to);

static inline VkfMass vkf_mass_reversed(const VkfMass *side) {
  return (VkfMass){-side->color, -side->weight};
}
