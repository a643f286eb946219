/* A few orbits of a Julia set, in doubles on the CPU, that tell what its picture will demand. */
#pragma once

#include "scene/view.h"

/* The bits that direct iteration needs, given that placing a pixel takes `pixel_bits`. */
double vkf_scout_bits(const VkfScene *scene, double pixel_bits);

/* The step at which the critical point escapes, or 0. Much of the picture can linger as long as it does. */
guint vkf_scout_lingering(const VkfScene *scene);
