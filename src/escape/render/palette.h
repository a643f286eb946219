/* The coloring half of a plan. */
#pragma once

#include "escape/render/plan.h"

/* How many samples a pixel gets before it is decided whether it needs them all. */
#define VKF_FEW_SAMPLES 4

/* Plans coloring and antialiasing for a fully resolved scene. `pixels` is a VKF_PIXELS_* format. */
void vkf_plan_colors(VkfPlan *plan, const VkfScene *scene, int pixels);

/* A gradient as VKF_GRADIENT_CELLS + 1 texels of linear color, kept for as long as scenes ask for the same.
 * One that is cut into steps has the color of step k in texel k. Starts as zeros. */
typedef struct {
  char *stops;
  int color_steps, band_colors;
  GBytes *texels;
} VkfPalette;

/* The texels are borrowed until the next call. The inside's are NULL if it has no gradient. */
GBytes *vkf_palette_outside(VkfPalette *self, const VkfScene *scene);
GBytes *vkf_palette_inside(VkfPalette *self, const VkfScene *scene);

void vkf_palette_clear(VkfPalette *self);
