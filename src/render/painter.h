/* Paints tiles on one device: samples, antialiasing and color. */
#pragma once

#include "render/sampler.h"

/* The samples of a whole frame, kept so that it can be colored again. */
typedef struct {
  VkfBuffer *buffer;
  guint32 valid; /* how many, in the order of painting */
  guint32 next;  /* reset to 0 before each painting */
} VkfKeptSamples;

typedef struct {
  VkfSampler sampler;
  VkfBuffer *samples, *pixels, *picture;
  VkfMirror palette;
  guint64 samples_taken;
} VkfPainter;

void vkf_painter_init(VkfPainter *self, VkfGpu *gpu, guint devices);
void vkf_painter_clear(VkfPainter *self);

/* `plan` is borrowed until the next call. `palette` may be NULL if no color is asked for. */
gboolean vkf_painter_use_plan(VkfPainter *self, const VkfPlan *plan, GBytes *palette, GError **error);

/* The tile's pixels, row by row, valid until the next call. With its halo of one pixel, the tile must not
 * exceed the sampler's capacity. `kept` is NULL, or for a plan that is not adaptive. */
const void *vkf_painter_paint(VkfPainter *self, VkfRect tile, VkfKeptSamples *kept, const VkfWatch *watch,
                              GError **error);

/* The samples at the centers of the tile's pixels, in no particular order. */
const VkfSample *vkf_painter_sample(VkfPainter *self, VkfRect tile, const VkfWatch *watch, GError **error);
