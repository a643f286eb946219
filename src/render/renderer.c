#include "render/renderer.h"

#include "base/clock.h"
#include "render/planner.h"

typedef struct {
  VkfKeptSamples samples;
  VkfScene *scene; /* with relief, if the samples have slopes */
  VkfSize size;
} KeptFrame;

struct VkfRenderer {
  VkfPainters painters;
  VkfPlanner *planner;
  KeptFrame kept[2]; /* without and with antialiasing, on the first device */
  char *device_names;
  double open_seconds;
};

static VkfRenderer *renderer_new(GPtrArray *gpus, double start) {
  if (!gpus)
    return NULL;
  VkfRenderer *self = g_new0(VkfRenderer, 1);
  vkf_painters_init(&self->painters, gpus);
  self->planner = vkf_planner_new(&self->painters);
  GString *names = g_string_new(NULL);
  for (guint i = 0; i < gpus->len; i++)
    g_string_append_printf(names, "%s%s", i ? " + " : "", vkf_gpu_info(gpus->pdata[i])->name);
  self->device_names = g_string_free(names, FALSE);
  self->open_seconds = vkf_now() - start;
  return self;
}

VkfRenderer *vkf_renderer_new(const VkfDeviceChoice *choice, GError **error) {
  double start = vkf_now();
  return renderer_new(vkf_gpus_open(choice, error), start);
}

VkfRenderer *vkf_renderer_new_sharing(const GPtrArray *gpus, GError **error) {
  double start = vkf_now();
  return renderer_new(vkf_gpus_share(gpus, error), start);
}

void vkf_renderer_free(VkfRenderer *self) {
  if (!self)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(self->kept); i++) {
    vkf_buffer_free(self->kept[i].samples.buffer);
    vkf_scene_free(self->kept[i].scene);
  }
  vkf_planner_free(self->planner);
  vkf_painters_clear(&self->painters);
  g_free(self->device_names);
  g_free(self);
}

VkfRenderStats vkf_renderer_stats(const VkfRenderer *self) {
  VkfPlannerStats planned = vkf_planner_stats(self->planner);
  VkfRenderStats stats = {self->device_names,      planned.numbers,
                          planned.reference_steps, planned.skips,
                          planned.references,      .setup = self->open_seconds + planned.compile,
                          .orbit = planned.orbit,  .table = planned.table,
                          .probe = planned.probe,  .sink = self->painters.sink_seconds};
  for (guint i = 0; i < self->painters.count; i++) {
    VkfGpuUsage usage = vkf_gpu_usage(self->painters.each[i].sampler.gpu);
    stats.setup += usage.compile_seconds;
    stats.kernels += usage.kernel_seconds;
    stats.readback += usage.copy_seconds;
    stats.device_bytes += usage.peak_bytes;
    stats.samples += self->painters.each[i].samples_taken;
  }
  return stats;
}

char *vkf_renderer_shares(const VkfRenderer *self) {
  double total = (double)MAX(vkf_renderer_stats(self).samples, 1);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < self->painters.gpus->len; i++) {
    guint64 samples = 0;
    for (guint j = i; j < self->painters.count; j += self->painters.gpus->len)
      samples += self->painters.each[j].samples_taken;
    g_string_append_printf(text, "%s%.0f%%", i ? " + " : "", 100 * (double)samples / total);
  }
  return g_string_free(text, FALSE);
}

VkfScene *vkf_renderer_resolve(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch,
                               GError **error) {
  return vkf_planner_resolve(self->planner, job, TRUE, watch, error);
}

const char *vkf_renderer_warning(const VkfRenderer *self) {
  return vkf_planner_warning(self->planner);
}

static size_t frame_samples(const VkfScene *scene, VkfSize size) {
  return (size_t)size.width * (size_t)size.height * (size_t)(scene->antialias * scene->antialias);
}

static gboolean frame_serves(const KeptFrame *frame, const VkfRenderJob *job) {
  return frame->scene && !(vkf_scene_changes(frame->scene, job->scene) & VKF_CHANGES_SAMPLES) &&
         frame->size.width == job->size.width && frame->size.height == job->size.height;
}

gboolean vkf_renderer_has_samples(const VkfRenderer *self, const VkfRenderJob *job) {
  const KeptFrame *frame = &self->kept[job->scene->antialias > 1];
  return frame_serves(frame, job) && frame->samples.valid == frame_samples(job->scene, job->size);
}

/* Also makes the job take its samples as the frame's were taken. */
static VkfKeptSamples *keep_frame(VkfRenderer *self, VkfRenderJob *job, GError **error) {
  size_t samples = frame_samples(job->scene, job->size);
  g_assert(samples <= VKF_MAX_KEPT_SAMPLES && job->region.width == 0);
  KeptFrame *frame = &self->kept[job->scene->antialias > 1];
  if (!frame_serves(frame, job)) {
    VkfGpu *gpu = self->painters.gpus->pdata[0];
    g_clear_pointer(&frame->scene, vkf_scene_free);
    vkf_gpu_discard(gpu);
    if (!vkf_buffer_reserve(gpu, &frame->samples.buffer, samples * sizeof(VkfSample), error))
      return NULL;
    *frame = (KeptFrame){{.buffer = frame->samples.buffer}, vkf_scene_copy(job->scene), job->size};
    frame->scene->relief = job->flags & VKF_RENDER_SLOPES ? 1 : job->scene->relief;
  }
  job->flags = (job->flags & ~VKF_RENDER_SLOPES) | (frame->scene->relief > 0 ? VKF_RENDER_SLOPES : 0);
  frame->samples.next = 0;
  return &frame->samples;
}

/* `kept` is NULL, or gets the frame of a job that keeps its samples. */
static const VkfPlan *plan_job(VkfRenderer *self, VkfRenderJob job, VkfKeptSamples **kept,
                               const VkfWatch *watch, GError **error) {
  g_autoptr(VkfScene) scene =
      vkf_planner_resolve(self->planner, &job, job.pixels != VKF_PIXELS_COUNTS, watch, error);
  job.scene = scene;
  if (!scene || (kept && !(*kept = keep_frame(self, &job, error))))
    return NULL;
  return vkf_planner_plan(self->planner, &job, watch, error);
}

const VkfPlan *vkf_renderer_plan(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch,
                                 GError **error) {
  return plan_job(self, *job, NULL, watch, error);
}

gboolean vkf_renderer_paint(VkfRenderer *self, const VkfPainting *painting, const VkfWatch *watch,
                            GError **error) {
  return vkf_painters_paint(&self->painters, painting, watch, error);
}

gboolean vkf_renderer_run(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch, GError **error) {
  VkfKeptSamples *kept = NULL;
  g_autoptr(VkfHeldPlan) plan =
      plan_job(self, *job, job->flags & VKF_RENDER_KEEP ? &kept : NULL, watch, error);
  return plan && vkf_renderer_paint(self, &(VkfPainting){plan, job->region, job->sink, job->sink_data, kept},
                                    watch, error);
}
