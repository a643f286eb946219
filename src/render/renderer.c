#include "render/renderer.h"

#include "base/clock.h"
#include "image/gradient.h"
#include "render/painter.h"
#include "render/palette.h"
#include "render/probe.h"

typedef struct {
  VkfKeptSamples samples;
  VkfScene *scene;
  VkfSize size;
  gboolean has_slopes;
} KeptFrame;

struct VkfRenderer {
  GPtrArray *gpus;
  VkfPainter *painters; /* one a device */
  char *device_names;
  VkfDoubles doubles;
  VkfReference *reference;
  VkfPlan plan;

  GBytes *palette;
  char *palette_key;
  VkfProbe probe;
  VkfScene *probed_scene;
  gboolean probed_as_draft;
  char *probed_reference_zoom;
  KeptFrame kept[2]; /* without and with antialiasing, on the first device */
  VkfRenderStats stats;
};

VkfRenderer *vkf_renderer_new(const VkfDeviceChoice *choice, GError **error) {
  double start = vkf_now();
  GPtrArray *gpus = vkf_gpus_open(choice, error);
  if (!gpus)
    return NULL;
  VkfRenderer *self = g_new0(VkfRenderer, 1);
  self->gpus = gpus;
  self->painters = g_new(VkfPainter, gpus->len);
  self->reference = vkf_reference_new();
  self->probe.values = g_array_new(FALSE, FALSE, sizeof(double));
  self->doubles = VKF_DOUBLES_FAST;
  GString *names = g_string_new(NULL);
  for (guint i = 0; i < gpus->len; i++) {
    const VkfDeviceInfo *device = vkf_gpu_info(gpus->pdata[i]);
    vkf_painter_init(&self->painters[i], gpus->pdata[i], gpus->len);
    /* Most GPUs that have fp64 run it at 1/32 speed or less, far slower than perturbation in fp32. */
    VkfDoubles doubles = !device->fp64    ? VKF_DOUBLES_NONE
                         : device->is_cpu ? VKF_DOUBLES_FAST
                                          : VKF_DOUBLES_SLOW;
    self->doubles = MIN(self->doubles, doubles);
    g_string_append_printf(names, "%s%s", i ? " + " : "", device->name);
  }
  self->stats.devices = self->device_names = g_string_free(names, FALSE);
  self->stats.setup = vkf_now() - start;
  return self;
}

void vkf_renderer_free(VkfRenderer *self) {
  if (!self)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(self->kept); i++) {
    vkf_buffer_free(self->kept[i].samples.buffer);
    vkf_scene_free(self->kept[i].scene);
  }
  for (guint i = 0; i < self->gpus->len; i++)
    vkf_painter_clear(&self->painters[i]);
  g_free(self->painters);
  g_ptr_array_unref(self->gpus);
  g_free(self->device_names);
  vkf_reference_free(self->reference);
  g_bytes_unref(self->palette);
  g_free(self->palette_key);
  g_array_unref(self->probe.values);
  vkf_scene_free(self->probed_scene);
  g_free(self->probed_reference_zoom);
  g_free(self);
}

VkfRenderStats vkf_renderer_stats(const VkfRenderer *self) {
  VkfRenderStats stats = self->stats;
  for (guint i = 0; i < self->gpus->len; i++) {
    VkfGpuUsage usage = vkf_gpu_usage(self->gpus->pdata[i]);
    stats.setup += usage.compile_seconds;
    stats.kernels += usage.kernel_seconds;
    stats.readback += usage.copy_seconds;
    stats.device_bytes += usage.peak_bytes;
    stats.samples += self->painters[i].samples_taken;
  }
  return stats;
}

char *vkf_renderer_shares(const VkfRenderer *self) {
  double total = (double)MAX(vkf_renderer_stats(self).samples, 1);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < self->gpus->len; i++)
    g_string_append_printf(text, "%s%.0f%%", i ? " + " : "",
                           100 * (double)self->painters[i].samples_taken / total);
  return g_string_free(text, FALSE);
}

/* The scene and size are the job's own, or its probe's. */
static gboolean plan_iteration(VkfRenderer *self, const VkfScene *scene, VkfSize size,
                               const VkfRenderJob *job, const VkfWatch *watch, GError **error) {
  vkf_plan_init(&self->plan, scene, size, self->doubles);
  VkfScene deepest = *scene;
  if (job->reference_zoom)
    deepest.zoom = (char *)job->reference_zoom;
  VkfReferenceUse use = {0};
  if (self->plan.numbers == VKF_NUMBERS_PERTURBED &&
      !vkf_reference_prepare(self->reference, &deepest, size, (job->flags & VKF_RENDER_DRAFT) != 0, &use,
                             watch, error))
    return FALSE;
  self->stats.references += use.is_new != 0;
  vkf_plan_use_reference(&self->plan, &use);
  self->stats.numbers = vkf_numbers_name(self->plan.numbers);
  self->stats.reference_steps = use.table.steps;
  self->stats.skips = use.table.skips;
  self->stats.orbit += use.orbit_seconds;
  self->stats.table += use.table_seconds;
  return TRUE;
}

typedef struct {
  VkfRenderer *renderer;
  const VkfRenderJob *job;
  const VkfWatch *watch;
} Probing;

static void report_probe(G_GNUC_UNUSED const VkfPhase *phase, double fraction, void *data) {
  vkf_watch_report(((const Probing *)data)->watch, &vkf_phase_probe, fraction, NULL);
}

static guint hopeless_limit(const VkfRenderer *self, const VkfScene *scene) {
  if (self->plan.numbers != VKF_NUMBERS_PERTURBED)
    /* The slowest escapes, between touching bulbs, take about pi over the gap's width. */
    return (guint)exp2(CLAMP(10 - vkf_view_log2_height(scene), 16, 22));
  guint64 length = vkf_reference_full_length(self->reference);
  return length ? (guint)CLAMP(length << 12, 1 << 20, VKF_MAX_ITERATIONS) : VKF_MAX_REFERENCE_STEPS;
}

static gboolean run_probe(const VkfScene *scene, VkfProbeRun *run, void *data, GError **error) {
  Probing *probing = data;
  VkfRenderer *self = probing->renderer;
  VkfSize size = VKF_PROBE_SIZE;
  if (!plan_iteration(self, scene, size, probing->job, probing->watch, error))
    return FALSE;
  VkfWatch watch = {vkf_watch_quiet(probing->watch).cancel, report_probe, probing};
  double seconds = 0;
  for (guint i = 0;; i++) {
    g_autoptr(GError) failure = NULL;
    gboolean ready = vkf_painter_use_plan(&self->painters[i], &self->plan, NULL, &failure);
    double start = vkf_now();
    run->samples = ready ? vkf_painter_sample(&self->painters[i], (VkfRect){0, 0, size.width, size.height},
                                              &watch, &failure)
                         : NULL;
    seconds += vkf_now() - start;
    if (!vkf_gpus_pass_on(self->gpus, i, g_steal_pointer(&failure), error))
      break;
  }
  run->hopeless_limit = hopeless_limit(self, scene);
  self->stats.probe += seconds;
  return run->samples != NULL;
}

static gboolean same_samples(const VkfScene *a, const VkfScene *b) {
  return a && !(vkf_scene_changes(a, b) & VKF_CHANGES_VALUES);
}

static gboolean update_probe(VkfRenderer *self, const VkfScene *scene, const VkfRenderJob *job,
                             const VkfWatch *watch, GError **error) {
  Probing probing = {self, job, watch};
  gboolean draft = (job->flags & VKF_RENDER_DRAFT) != 0;
  g_autoptr(VkfScene) wanted = vkf_probe_scene(scene, job->size);
  if (same_samples(self->probed_scene, wanted) && self->probed_as_draft == draft &&
      g_strcmp0(self->probed_reference_zoom, job->reference_zoom) == 0)
    return TRUE;
  g_clear_pointer(&self->probed_scene, vkf_scene_free);
  if (!vkf_probe_measure(&self->probe, wanted, run_probe, &probing, error))
    return FALSE;
  self->probed_scene = g_steal_pointer(&wanted);
  self->probed_as_draft = draft;
  g_free(self->probed_reference_zoom);
  self->probed_reference_zoom = g_strdup(job->reference_zoom);
  return TRUE;
}

static VkfScene *resolve(VkfRenderer *self, const VkfRenderJob *job, gboolean colors, const VkfWatch *watch,
                         GError **error) {
  g_autoptr(VkfScene) scene = vkf_scene_copy(job->scene);
  if (!vkf_region_check(job->size, job->region, error) || !vkf_scene_find_gradient(scene, NULL, error))
    return NULL;
  vkf_view_fit(scene, job->size);
  if (!(job->flags & VKF_RENDER_ANY_DEPTH) && !vkf_check_depth(scene, job->size, self->doubles, error))
    return NULL;
  vkf_scene_note_automatic(scene);
  if (scene->transfer < 0)
    scene->transfer = vkf_scene_coloring(scene)->usual_transfer;
  if (scene->iterations == 0 || (colors && isnan(scene->color_start + scene->period))) {
    if (!update_probe(self, scene, job, watch, error))
      return NULL;
    scene->iterations = self->probe.iterations;
    vkf_probe_fit_colors(&self->probe, scene);
  }
  return g_steal_pointer(&scene);
}

VkfScene *vkf_renderer_resolve(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch,
                               GError **error) {
  return resolve(self, job, TRUE, watch, error);
}

static void update_palette(VkfRenderer *self, const VkfScene *scene) {
  const char *key = vkf_palette_stops(scene);
  if (g_strcmp0(key, self->palette_key) == 0)
    return;
  g_free(self->palette_key);
  self->palette_key = g_strdup(key);
  g_bytes_unref(self->palette);
  self->palette = vkf_palette_bake(key);
}

static size_t frame_samples(const VkfScene *scene, VkfSize size) {
  return (size_t)size.width * (size_t)size.height * (size_t)(scene->antialias * scene->antialias);
}

static gboolean frame_serves(const KeptFrame *frame, const VkfScene *scene, VkfSize size) {
  return frame->scene && !(vkf_scene_changes(frame->scene, scene) & VKF_CHANGES_SAMPLES) &&
         frame->size.width == size.width && frame->size.height == size.height;
}

gboolean vkf_renderer_has_samples(const VkfRenderer *self, const VkfRenderJob *job) {
  const KeptFrame *frame = &self->kept[job->scene->antialias > 1];
  return frame_serves(frame, job->scene, job->size) &&
         frame->samples.valid == frame_samples(job->scene, job->size);
}

static VkfKeptSamples *keep_frame(VkfRenderer *self, const VkfScene *scene, VkfSize size, GError **error) {
  g_assert(frame_samples(scene, size) <= VKF_MAX_KEPT_SAMPLES);
  KeptFrame *frame = &self->kept[scene->antialias > 1];
  guint32 *slopes = &self->plan.iterate[VKF_CONSTANT_SLOPES];
  if (!frame_serves(frame, scene, size)) {
    g_clear_pointer(&frame->scene, vkf_scene_free);
    vkf_gpu_discard(self->gpus->pdata[0]);
    if (!vkf_buffer_reserve(self->gpus->pdata[0], &frame->samples.buffer,
                            frame_samples(scene, size) * sizeof(VkfSample), error))
      return NULL;
    *frame = (KeptFrame){{.buffer = frame->samples.buffer}, vkf_scene_copy(scene), size, *slopes != 0};
    frame->scene->relief = frame->has_slopes;
  }
  *slopes = (guint32)frame->has_slopes;
  self->plan.adaptive = FALSE;
  frame->samples.next = 0;
  return &frame->samples;
}

typedef struct {
  VkfRenderer *renderer;
  const VkfRenderJob *job;
  VkfKeptSamples *kept;
  gboolean *prepared; /* one a device */
} Painting;

static const void *paint(guint worker, VkfRect tile, const VkfWatch *watch, void *data, GError **error) {
  const Painting *painting = data;
  VkfRenderer *self = painting->renderer;
  VkfPainter *painter = &self->painters[worker];
  painting->prepared[worker] =
      painting->prepared[worker] || vkf_painter_use_plan(painter, &self->plan, self->palette, error);
  const void *pixels =
      painting->prepared[worker] ? vkf_painter_paint(painter, tile, painting->kept, watch, error) : NULL;
  if (!pixels && self->gpus->len > 1)
    vkf_gpu_warn_of(self->gpus->pdata[worker], *error);
  return pixels;
}

static gboolean timed_sink(const VkfStrip *strip, void *data, GError **error) {
  const Painting *painting = data;
  double start = vkf_now();
  gboolean ok = painting->job->sink(strip, painting->job->sink_data, error);
  painting->renderer->stats.sink += vkf_now() - start;
  return ok;
}

gboolean vkf_renderer_run(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch, GError **error) {
  gboolean colors = job->pixels != VKF_PIXELS_COUNTS;
  g_autoptr(VkfScene) scene = resolve(self, job, colors, watch, error);
  if (!scene || !plan_iteration(self, scene, job->size, job, watch, error))
    return FALSE;
  vkf_plan_colors(&self->plan, scene, job->pixels);
  self->plan.iterate[VKF_CONSTANT_SLOPES] |= (job->flags & VKF_RENDER_SLOPES) != 0;
  if (colors)
    update_palette(self, scene);

  g_autofree gboolean *prepared = g_new0(gboolean, self->gpus->len);
  Painting painting = {.renderer = self, .job = job, .prepared = prepared};
  VkfRect whole = {0, 0, job->size.width, job->size.height};
  VkfStripJob strips = {.region = job->region.width ? job->region : whole,
                        .pixel_bytes = vkf_pixel_bytes(job->pixels),
                        .tile_pixels = G_MAXUINT,
                        .workers = self->gpus->len,
                        .paint = paint,
                        .paint_data = &painting,
                        .sink = timed_sink,
                        .sink_data = &painting};
  if (job->flags & VKF_RENDER_KEEP) {
    painting.kept = keep_frame(self, scene, job->size, error);
    if (!painting.kept)
      return FALSE;
    strips.region = whole;
    strips.workers = 1;
  }
  strips.racing = strips.workers > 1;
  for (guint i = 0; i < strips.workers; i++)
    strips.tile_pixels = MIN(strips.tile_pixels, self->painters[i].sampler.capacity);
  return vkf_strips_run(&strips, watch, error);
}
