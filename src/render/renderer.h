/* Renders scenes on one or more devices. Use each renderer from one thread at a time. */
#pragma once

#include "fractal/abi.h"
#include "gpu/gpu.h"
#include "image/strips.h"
#include "scene/scene.h"

typedef struct VkfRenderer VkfRenderer;

typedef enum {
  /* A reference orbit made for a nearby view may be reused, so chaotic pixels depend on earlier renders. */
  VKF_RENDER_DRAFT = 1,
  /* Keep the samples, so that a job that differs only in color does not iterate. One frame is kept with
   * antialiasing and one without. Every pixel gets all its samples, at most VKF_MAX_KEPT_SAMPLES in all. */
  VKF_RENDER_KEEP = 2,
  /* Sample as if there were relief, so that kept samples can be lit later. */
  VKF_RENDER_SLOPES = 4,
  /* Never refuse a view as too deep: for previews of a picture that has passed at its own size. */
  VKF_RENDER_ANY_DEPTH = 8,
} VkfRenderFlags;

#define VKF_MAX_KEPT_SAMPLES (1 << 23)

typedef struct {
  const VkfScene *scene; /* borrowed for the call; may have automatic values */
  VkfSize size;
  VkfRect region; /* empty means the whole image */
  int pixels;     /* VKF_PIXELS_* */
  VkfRenderFlags flags;
  VkfStripSink sink; /* called top to bottom, on the calling thread */
  void *sink_data;
  /* NULL, or a zoom at least as deep as the scene's. Jobs that differ only in zoom then share one reference
   * orbit. */
  const char *reference_zoom;
} VkfRenderJob;

/* Seconds, samples and references are totals since the renderer was made; the rest is of the last job. */
typedef struct {
  const char *devices, *numbers;
  guint reference_steps, skips;
  guint references; /* how many were computed */
  guint64 samples;
  double setup, orbit, table, probe, kernels, readback, sink;
  size_t device_bytes;
} VkfRenderStats;

VkfRenderer *vkf_renderer_new(const VkfDeviceChoice *choice, GError **error);
void vkf_renderer_free(VkfRenderer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfRenderer, vkf_renderer_free)

/* A copy of the job's scene with every automatic value filled in, fit for saving. Only the job's scene,
 * size and flags are used. A gradient that is not built in must have its stops. */
VkfScene *vkf_renderer_resolve(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch,
                               GError **error);

/* On failure the sink may have seen some strips, and the renderer stays usable unless the error is
 * VKF_ERROR_DEVICE_LOST. */
gboolean vkf_renderer_run(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch, GError **error);

/* Whether a VKF_RENDER_KEEP job with a resolved scene would run without iterating. */
gboolean vkf_renderer_has_samples(const VkfRenderer *self, const VkfRenderJob *job);

VkfRenderStats vkf_renderer_stats(const VkfRenderer *self);

/* The share of all samples that each device took, such as "75% + 25%". */
char *vkf_renderer_shares(const VkfRenderer *self);
