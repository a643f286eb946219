#include "render/planner.h"

#include "base/clock.h"
#include "render/palette.h"
#include "render/probe.h"
#include "render/shaders.h"

struct VkfPlanner {
  VkfPainters *painters;
  VkfDoubles doubles;
  VkfReference *reference;
  VkfAtlas *atlas;
  VkfShaders shaders;
  GBytes *palette;
  char *palette_stops;
  VkfPlannerStats stats;
  char *warning;

  VkfProbe probe;
  VkfScene *probed_scene;
  gboolean probed_as_draft;
  char *probed_reference_zoom;
};

VkfPlanner *vkf_planner_new(VkfPainters *painters) {
  VkfPlanner *self = g_new(VkfPlanner, 1);
  *self = (VkfPlanner){painters, vkf_painters_doubles(painters), vkf_reference_new(), vkf_atlas_new(),
                       .probe.values = g_array_new(FALSE, FALSE, sizeof(double))};
  return self;
}

void vkf_planner_free(VkfPlanner *self) {
  vkf_reference_free(self->reference);
  vkf_atlas_free(self->atlas);
  vkf_shaders_clear(&self->shaders);
  g_bytes_unref(self->palette);
  g_free(self->palette_stops);
  g_free(self->warning);
  g_array_unref(self->probe.values);
  vkf_scene_free(self->probed_scene);
  g_free(self->probed_reference_zoom);
  g_free(self);
}

VkfPlannerStats vkf_planner_stats(const VkfPlanner *self) {
  VkfPlannerStats stats = self->stats;
  stats.references += vkf_atlas_usage(self->atlas).charts;
  stats.orbit += vkf_atlas_usage(self->atlas).seconds;
  return stats;
}

const char *vkf_planner_warning(const VkfPlanner *self) {
  return self->warning;
}

static GBytes *palette_of(VkfPlanner *self, const VkfScene *scene) {
  const char *stops = vkf_palette_stops(scene);
  if (g_strcmp0(stops, self->palette_stops) != 0) {
    g_free(self->palette_stops);
    self->palette_stops = g_strdup(stops);
    g_bytes_unref(self->palette);
    self->palette = vkf_palette_bake(stops);
  }
  return self->palette;
}

static gboolean prepare_reference(VkfPlanner *self, const VkfRenderJob *job, VkfReferenceUse *use,
                                  const VkfWatch *watch, GError **error) {
  VkfScene deepest = *job->scene;
  if (job->reference_zoom)
    deepest.zoom = (char *)job->reference_zoom;
  if (!vkf_reference_prepare(self->reference, &deepest, job->size, (job->flags & VKF_RENDER_DRAFT) != 0, use,
                             watch, error))
    return FALSE;
  self->stats.references += use->is_new != 0;
  self->stats.orbit += use->orbit_seconds;
  self->stats.table += use->table_seconds;
  return TRUE;
}

typedef struct {
  VkfPlanner *planner;
  const VkfRenderJob *job;
  const VkfWatch *watch;
  const VkfPlanParts *parts; /* while those are being made */
} Probing;

static void report_probe(G_GNUC_UNUSED const VkfPhase *phase, double fraction, void *data) {
  vkf_watch_report(((const Probing *)data)->watch, &vkf_phase_probe, fraction, NULL);
}

static const VkfSample *sample(Probing *probing, const VkfPlan *plan, double *work_left, GError **error) {
  VkfWatch watch = {vkf_watch_quiet(probing->watch).cancel, report_probe, probing};
  double start = vkf_now();
  const VkfSample *samples = vkf_painters_sample(probing->planner->painters, plan, work_left, &watch, error);
  probing->planner->stats.probe += vkf_now() - start;
  return samples;
}

static guint32 *probe_charts(const VkfScene *scene, const VkfCharts *charts, void *data, GError **error) {
  Probing *probing = data;
  const VkfPlanParts *parts = probing->parts;
  g_autoptr(VkfHeldPlan) plan =
      vkf_plan_new(&(VkfPlanParts){scene, VKF_PROBE_SIZE, VKF_PIXELS_COUNTS, parts->program, parts->numbers,
                                   parts->spirv, .charts = *charts});
  double work_left = VKF_PROBE_WORK;
  const VkfSample *samples = sample(probing, plan, &work_left, error);
  guint32 *counts = samples ? g_new(guint32, VKF_PROBE_SAMPLES) : NULL;
  for (int i = 0; samples && i < VKF_PROBE_SAMPLES; i++)
    counts[vkf_pixel_of_sample(VKF_PROBE_SIZE, i)] = samples[i].count;
  return counts;
}

static const VkfPlan *make_plan(VkfPlanner *self, const VkfRenderJob *job, gboolean must_be_right,
                                const VkfWatch *watch, GError **error) {
  g_autoptr(VkfProgram) program = vkf_scene_program(job->scene);
  VkfNumberChoice choice = vkf_choose_numbers(job->scene, program, job->size, self->doubles);
  double start = vkf_now();
  g_autoptr(GBytes) spirv = vkf_shaders_iterate(&self->shaders, program, choice.numbers, error);
  self->stats.compile += vkf_now() - start;
  if (!spirv)
    return NULL;
  VkfPlanParts parts = {job->scene,
                        job->size,
                        job->pixels,
                        program,
                        choice.numbers,
                        spirv,
                        .palette = job->pixels == VKF_PIXELS_COUNTS ? NULL : palette_of(self, job->scene),
                        .with_slopes = (job->flags & VKF_RENDER_SLOPES) != 0};
  VkfAtlasRequest request = {
      job,  program, must_be_right, choice.is_doubtful, probe_charts, &(Probing){self, job, watch, &parts},
      watch};
  if (parts.numbers == VKF_NUMBERS_PERTURBED &&
      !(program->rule.power ? prepare_reference(self, job, &parts.reference, watch, error)
                            : vkf_atlas_prepare(self->atlas, &request, &parts.charts, error)))
    return NULL;
  const VkfPlan *plan = vkf_plan_new(&parts);
  self->stats.numbers = vkf_numbers_name(parts.numbers);
  self->stats.reference_steps = plan->table.steps;
  self->stats.skips = plan->table.skips;
  return plan;
}

const VkfPlan *vkf_planner_plan(VkfPlanner *self, const VkfRenderJob *job, const VkfWatch *watch,
                                GError **error) {
  return make_plan(self, job, TRUE, watch, error);
}

static guint hopeless_limit(const VkfPlanner *self, const VkfPlan *plan, const VkfScene *scene) {
  if (plan->numbers == VKF_NUMBERS_PERTURBED)
    return plan->is_tuned ? vkf_reference_hopeless_limit(self->reference)
                          : vkf_atlas_hopeless_limit(self->atlas);
  /* The slowest escapes, between touching bulbs, take about pi over the gap's width. */
  return (guint)exp2(CLAMP(10 - vkf_view_log2_height(scene), 16, 22));
}

static gboolean run_probe(const VkfScene *scene, VkfProbeRun *run, void *data, GError **error) {
  Probing *probing = data;
  VkfPlanner *self = probing->planner;
  VkfRenderJob job = {scene, VKF_PROBE_SIZE, .pixels = VKF_PIXELS_COUNTS,
                      .flags = probing->job->flags & VKF_RENDER_DRAFT,
                      .reference_zoom = probing->job->reference_zoom};
  g_autoptr(VkfHeldPlan) plan = make_plan(self, &job, FALSE, probing->watch, error);
  if (!plan)
    return FALSE;
  run->samples = sample(probing, plan, &run->work_left, error);
  run->hopeless_limit = hopeless_limit(self, plan, scene);
  return run->samples != NULL;
}

static gboolean update_probe(VkfPlanner *self, const VkfScene *scene, const VkfRenderJob *job,
                             const VkfWatch *watch, GError **error) {
  gboolean draft = (job->flags & VKF_RENDER_DRAFT) != 0;
  g_autoptr(VkfScene) wanted = vkf_probe_scene(scene, job->size);
  if (self->probed_scene && !(vkf_scene_changes(self->probed_scene, wanted) & VKF_CHANGES_VALUES) &&
      self->probed_as_draft == draft && g_strcmp0(self->probed_reference_zoom, job->reference_zoom) == 0)
    return TRUE;
  g_clear_pointer(&self->probed_scene, vkf_scene_free);
  if (!vkf_probe_measure(&self->probe, wanted, run_probe, &(Probing){self, job, watch}, error))
    return FALSE;
  self->probed_scene = g_steal_pointer(&wanted);
  self->probed_as_draft = draft;
  g_free(self->probed_reference_zoom);
  self->probed_reference_zoom = g_strdup(job->reference_zoom);
  return TRUE;
}

VkfScene *vkf_planner_resolve(VkfPlanner *self, const VkfRenderJob *job, gboolean colors,
                              const VkfWatch *watch, GError **error) {
  g_clear_pointer(&self->warning, g_free);
  g_autoptr(VkfScene) scene = vkf_scene_copy(job->scene);
  if (!vkf_region_check(job->size, job->region, error) || !vkf_scene_find_gradient(scene, NULL, error))
    return NULL;
  vkf_view_fit(scene, job->size);
  vkf_scene_note_automatic(scene);
  if (scene->transfer < 0)
    scene->transfer = vkf_scene_coloring(scene)->usual_transfer;
  if (scene->iterations == 0 || (colors && isnan(scene->color_start + scene->period))) {
    if (!update_probe(self, scene, job, watch, error))
      return NULL;
    scene->iterations = self->probe.iterations;
    vkf_probe_fit_colors(&self->probe, scene);
    self->warning = vkf_probe_warning(&self->probe);
  }
  return g_steal_pointer(&scene);
}
