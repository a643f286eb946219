/* How much each part of a picture matters, by a mask and by brush strokes. Both become marks from 0 to 255,
 * in a square of cells that is stretched over the picture. */
#pragma once

#include "image/source.h"
#include "lowpoly/style.h"

#define VKF_MARKS_SIDE 512
#define VKF_MARKS ((size_t)VKF_MARKS_SIDE * VKF_MARKS_SIDE)

/* The VKF_MARKS marks of a picture: its brightness, times its alpha. */
GBytes *vkf_mask_new(const VkfSource *source, GError **error);

typedef struct {
  VkfSize size; /* of the picture */
  guint8 marks[VKF_MARKS];
  float weights[256]; /* for each mark */
} VkfEmphasis;

/* The style's strokes over `mask`, which may be NULL. Free it with g_free. */
VkfEmphasis *vkf_emphasis_new(const VkfStyle *style, GBytes *mask, VkfSize size);

/* Adds strokes that are known to be well formed. */
void vkf_emphasis_paint(VkfEmphasis *self, const char *strokes);

/* At a place in the picture, in pixels: from 1 where nothing is marked to the style's `emphasis`. */
static inline float vkf_emphasis_weight(const VkfEmphasis *self, double x, double y) {
  int column = MIN((int)(x * VKF_MARKS_SIDE / self->size.width), VKF_MARKS_SIDE - 1);
  int row = MIN((int)(y * VKF_MARKS_SIDE / self->size.height), VKF_MARKS_SIDE - 1);
  return self->weights[self->marks[row * VKF_MARKS_SIDE + column]];
}
