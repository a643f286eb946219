/* A rendered preview, which can be drawn into any nearby view. Needs cairo, but not GTK. */
#pragma once

#include "render/strips.h"
#include "scene/scene.h"

#include <cairo.h>

typedef struct {
  VkfScene *scene; /* resolved */
  VkfSize full_size;
  cairo_surface_t *surface; /* the whole view, at any resolution */
} VkfFrame;

VkfFrame *vkf_frame_new(const VkfScene *scene, VkfSize full_size, VkfSize size);
void vkf_frame_free(VkfFrame *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfFrame, vkf_frame_free)

/* A VkfStripSink for VKF_PIXELS_RGBA8 whose data is the frame. */
gboolean vkf_frame_add(const VkfStrip *strip, void *frame, GError **error);

/* Paints the frame where it lies in the view of `scene` at `full_size`, shown `size` large from (0, 0).
 * The context's source goes under it, to show through where it is transparent. */
void vkf_frame_paint(const VkfFrame *self, cairo_t *cr, const VkfScene *scene, VkfSize full_size,
                     VkfSize size);

/* The largest size of this shape that fits. */
VkfSize vkf_size_fit(VkfSize shape, VkfSize room);
