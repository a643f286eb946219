/* Paints tiles on one device: samples, antialiasing and color. */
#pragma once

#include "escape/render/mender.h"

/* The samples of a whole image, kept so that it can be colored again. */
typedef struct {
  VkfBuffer *buffer;
  guint32 valid; /* how many, in the order of painting */
  guint32 next;  /* reset to 0 before each painting */
} VkfKeptSamples;

typedef struct {
  VkfSampler sampler;
  VkfMender mender;
  VkfBuffer *samples, *pixels, *picture;
  VkfMirror palette;
  VkfKernel *shades[VKF_SHADE_REST + 1]; /* of the plan, for the passes that have run */
  guint64 samples_taken;
} VkfPainter;

void vkf_painter_init(VkfPainter *self, VkfGpu *gpu, guint devices);
void vkf_painter_clear(VkfPainter *self);

gboolean vkf_painter_use_plan(VkfPainter *self, const VkfPlan *plan, const VkfWatch *watch, GError **error);

/* For one VKF_SHADE_* pass. */
VkfKernel *vkf_shade_kernel(const VkfPlan *plan, VkfGpu *gpu, guint32 kind, GError **error);

/* The tile's pixels, row by row, valid until the next call. With its halo of one pixel, the tile must not
 * exceed the sampler's capacity. With `kept`, every pixel gets all its samples. */
const void *vkf_painter_paint(VkfPainter *self, VkfRect tile, VkfKeptSamples *kept, const VkfWatch *watch,
                              GError **error);

/* The samples at the centers of all pixels of a small plan, in the order of vkf_pixel_of_sample. Those for
 * which `work_left`, as for the sampler, does not suffice are undecided. */
const VkfSample *vkf_painter_sample(VkfPainter *self, double *work_left, const VkfWatch *watch,
                                    GError **error);

/* Counted row by row. */
int vkf_pixel_of_sample(VkfSize size, int sample);
