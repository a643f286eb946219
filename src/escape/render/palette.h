/* The coloring half of a plan. */
#pragma once

#include "escape/render/plan.h"

/* How many samples a pixel gets before it is decided whether it needs them all. */
#define VKF_FEW_SAMPLES 4

/* Plans coloring and antialiasing for a fully resolved scene. `pixels` is a VKF_PIXELS_* format. */
void vkf_plan_colors(VkfPlan *plan, const VkfScene *scene, int pixels);

/* The gradient that the scene is painted with. */
const char *vkf_palette_stops(const VkfScene *scene);

/* A gradient as VKF_GRADIENT_CELLS + 1 texels of linear color. */
GBytes *vkf_palette_bake(const char *stops);
