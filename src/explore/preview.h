/* A rendered preview. Needs cairo, but not GTK. */
#pragma once

#include "explore/surface.h"
#include "kind/kind.h"

typedef struct {
  VkfRecipe *recipe; /* resolved */
  VkfSize full_size;
  VkfSize size;             /* of the whole picture, at this one's resolution */
  VkfRect region;           /* of that */
  cairo_surface_t *surface; /* of the region */
} VkfPreview;

/* An empty region means all. */
VkfPreview *vkf_preview_new(const VkfRecipe *recipe, VkfSize full_size, VkfSize size, VkfRect region);
void vkf_preview_free(VkfPreview *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfPreview, vkf_preview_free)

/* For a kind that has viewing: paints it where it lies in the view of `recipe` at `full_size`, shown `size`
 * large from (0, 0). */
void vkf_preview_paint(const VkfPreview *self, cairo_t *cr, const VkfRecipe *recipe, VkfSize full_size,
                       VkfSize size);
