/* A few orbits, in doubles on the CPU, that tell what a picture will demand. */
#pragma once

#include "escape/scene/view.h"

typedef struct {
  double bits;       /* that direct iteration needs */
  double test_bits;  /* that the formula's test needs, whatever the view */
  double range_bits; /* of the least format whose range holds the constants, and the orbits that stop */
} VkfDemands;

/* Placing a pixel takes `pixel_bits`. */
VkfDemands vkf_scout(const VkfScene *scene, const VkfProgram *program, double pixel_bits);

/* In a Julia set, the step at which the formula's usual start stops, or 0. Much of the picture can linger as
 * long. */
guint vkf_scout_lingering(const VkfScene *scene, const VkfProgram *program);
