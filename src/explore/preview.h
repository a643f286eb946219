/* A rendered preview, which can be drawn into any nearby view. Needs cairo, but not GTK. */
#pragma once

#include "escape/scene/scene.h"
#include "explore/surface.h"

typedef struct {
  VkfScene *scene; /* resolved */
  VkfSize full_size;
  cairo_surface_t *surface; /* the whole view, at any resolution */
} VkfFrame;

VkfFrame *vkf_frame_new(const VkfScene *scene, VkfSize full_size, VkfSize size);
void vkf_frame_free(VkfFrame *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfFrame, vkf_frame_free)

/* Paints the frame where it lies in the view of `scene` at `full_size`, shown `size` large from (0, 0). */
void vkf_frame_paint(const VkfFrame *self, cairo_t *cr, const VkfScene *scene, VkfSize full_size,
                     VkfSize size);
