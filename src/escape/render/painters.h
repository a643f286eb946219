/* Paints plans on one or more devices. Use it from one thread at a time. */
#pragma once

#include "escape/render/painter.h"
#include "image/strips.h"

typedef struct {
  GPtrArray *gpus;
  /* NULL, or the same GPUs again. While one painter's batch drains, or it reads back, the other's tile fills
   * the device. */
  GPtrArray *seconds;
  VkfPainter *each; /* one for each of `gpus`, and then of `seconds` */
  guint count;
  double sink_seconds, probe_seconds;
} VkfPainters;

/* Takes `gpus`. */
void vkf_painters_init(VkfPainters *self, GPtrArray *gpus);
void vkf_painters_clear(VkfPainters *self);

/* What all the devices offer. */
VkfOffer vkf_painters_offer(const VkfPainters *self);

typedef struct {
  const VkfPlan *plan;
  VkfRect region;    /* empty means the whole image */
  VkfStripSink sink; /* called top to bottom, on the calling thread */
  void *sink_data;
  VkfKeptSamples *kept; /* NULL, or those of the whole image on the first device */
} VkfPainting;

gboolean vkf_painters_paint(VkfPainters *self, const VkfPainting *painting, const VkfWatch *watch,
                            GError **error);

/* vkf_painter_sample, on the first device that can. Its progress is that of vkf_phase_probe. */
const VkfSample *vkf_painters_probe(VkfPainters *self, const VkfPlan *plan, double *work_left,
                                    const VkfWatch *watch, GError **error);
