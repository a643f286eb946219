#include "escape/render/painters.h"

#include "base/clock.h"
#include "escape/render/probe.h"

/* Each painter has its own copy. */
enum { MOST_COPIED_TABLE_BYTES = 64 << 20 };

void vkf_painters_init(VkfPainters *self, GPtrArray *gpus) {
  gboolean has_cpu = FALSE;
  for (guint i = 0; i < gpus->len; i++)
    has_cpu |= vkf_gpu_info(gpus->pdata[i])->is_cpu;
  *self = (VkfPainters){gpus, has_cpu ? NULL : vkf_gpus_share(gpus, NULL)};
  self->count = self->seconds ? 2 * gpus->len : gpus->len;
  self->each = g_new(VkfPainter, self->count);
  for (guint i = 0; i < self->count; i++)
    vkf_painter_init(&self->each[i], (i < gpus->len ? gpus : self->seconds)->pdata[i % gpus->len], gpus->len);
}

void vkf_painters_clear(VkfPainters *self) {
  for (guint i = 0; i < self->count; i++)
    vkf_painter_clear(&self->each[i]);
  g_free(self->each);
  g_clear_pointer(&self->seconds, g_ptr_array_unref);
  g_ptr_array_unref(self->gpus);
}

VkfOffer vkf_painters_offer(const VkfPainters *self) {
  VkfOffer least = {VKF_DOUBLES_FAST, TRUE};
  for (guint i = 0; i < self->gpus->len; i++) {
    const VkfDeviceInfo *device = vkf_gpu_info(self->gpus->pdata[i]);
    gboolean has_doubles = device->fp64 && !(device->flaws & 1 << VKF_NUMBERS_FP64);
    /* Most GPUs that have fp64 run it at 1/32 speed or less, far slower than perturbation in fp32. */
    VkfDoubles doubles = !has_doubles     ? VKF_DOUBLES_NONE
                         : device->is_cpu ? VKF_DOUBLES_FAST
                                          : VKF_DOUBLES_SLOW;
    least.doubles = MIN(least.doubles, doubles);
    least.has_floats &= !(device->flaws & 1 << VKF_NUMBERS_FP32);
  }
  return least;
}

typedef struct {
  VkfPainters *painters;
  const VkfPainting *painting;
  gboolean *prepared; /* one a painter */
} PaintRun;

static const void *paint(guint worker, VkfRect tile, const VkfWatch *watch, void *data, GError **error) {
  const PaintRun *run = data;
  VkfPainters *self = run->painters;
  VkfPainter *painter = &self->each[worker];
  run->prepared[worker] =
      run->prepared[worker] || vkf_painter_use_plan(painter, run->painting->plan, watch, error);
  const void *pixels =
      run->prepared[worker] ? vkf_painter_paint(painter, tile, run->painting->kept, watch, error) : NULL;
  if (!pixels && self->gpus->len > 1)
    vkf_gpu_warn_of(self->gpus->pdata[worker % self->gpus->len], *error);
  return pixels;
}

static gboolean timed_sink(const VkfStrip *strip, void *data, GError **error) {
  const PaintRun *run = data;
  double start = vkf_now();
  gboolean ok = run->painting->sink(strip, run->painting->sink_data, error);
  run->painters->sink_seconds += vkf_now() - start;
  return ok;
}

gboolean vkf_painters_paint(VkfPainters *self, const VkfPainting *painting, const VkfWatch *watch,
                            GError **error) {
  VkfSize size = painting->plan->size;
  if (!vkf_region_check(size, painting->region, error))
    return FALSE;
  g_autofree gboolean *prepared = g_new0(gboolean, self->count);
  gboolean is_large = vkf_table_size(&painting->plan->table) > MOST_COPIED_TABLE_BYTES;
  PaintRun run = {self, painting, prepared};
  VkfStripJob strips = {.region = painting->region.width
                                      ? painting->region
                                      : (VkfRect){.x = 0, .y = 0, .width = size.width, .height = size.height},
                        .pixel_bytes = vkf_pixel_bytes(painting->plan->pixels),
                        .tile_pixels = G_MAXUINT,
                        .workers = painting->kept ? 1
                                   : is_large     ? self->gpus->len
                                                  : self->count,
                        .devices = painting->kept ? 1 : self->gpus->len,
                        .paint = paint,
                        .paint_data = &run,
                        .sink = timed_sink,
                        .sink_data = &run};
  for (guint i = 0; i < strips.workers; i++)
    strips.tile_pixels = MIN(strips.tile_pixels, self->each[i].sampler.capacity);
  return vkf_strips_run(&strips, watch, error);
}

static void report_probe(G_GNUC_UNUSED const VkfPhase *phase, double fraction, void *watch) {
  vkf_watch_report(watch, &vkf_phase_probe, fraction, NULL);
}

const VkfSample *vkf_painters_probe(VkfPainters *self, const VkfPlan *plan, double *work_left,
                                    const VkfWatch *watch, GError **error) {
  VkfWatch probing = {vkf_watch_quiet(watch).cancel, report_probe, (void *)watch};
  double allowed = *work_left, start = vkf_now();
  for (guint i = 0;; i++) {
    GError *failure = NULL;
    *work_left = allowed;
    const VkfSample *samples = vkf_painter_use_plan(&self->each[i], plan, &probing, &failure)
                                   ? vkf_painter_sample(&self->each[i], work_left, &probing, &failure)
                                   : NULL;
    self->probe_seconds += vkf_lap(&start);
    if (!vkf_gpus_pass_on(self->gpus, i, failure, error))
      return samples;
  }
}
