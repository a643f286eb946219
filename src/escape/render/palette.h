/* The coloring half of a plan. */
#pragma once

#include "escape/render/plan.h"

/* How many samples a pixel gets before it is decided whether it needs them all. */
#define VKF_FEW_SAMPLES 4

/* Plans coloring and antialiasing for a fully resolved scene. `pixels` is a VKF_PIXELS_* format. */
void vkf_plan_colors(VkfPlan *plan, const VkfScene *scene, int pixels);

/* The scene's band-colors, or 0 if they have no effect. */
int vkf_band_colors_of(const VkfScene *scene);

/* A gradient as VKF_GRADIENT_CELLS + 1 texels of linear color. One that is cut into steps has the color of
 * step k in texel k. */
GBytes *vkf_palette_bake(const char *stops, int color_steps, int band_colors);
