#include "escape/render/planner.h"

#include "base/clock.h"
#include "escape/render/mipmap.h"
#include "escape/render/palette.h"
#include "escape/render/probe.h"
#include "escape/render/shaders.h"
#include "escape/scene/compile.h"
#include "escape/scene/stops.h"

/* Texels, and the text that they were made from. */
typedef struct {
  char *text;
  GBytes *texels;
} Baked;

struct VkfPlanner {
  VkfPainters *painters;
  VkfDoubles doubles;
  VkfReference *reference;
  VkfAtlas *atlas, *inside_atlas;
  VkfShaders shaders, inside_shaders;
  VkfPalette palette, inside_palette;
  Baked picture;
  VkfPlannerStats stats;
  char *warning;

  /* The last audit of the plan that is being made. A probe of the same view need not sample it again. */
  struct {
    double allowed, work_left;
    const VkfSample *clean_samples;
  } audit;

  VkfProbe probe;
  VkfScene *probed_scene;
  gboolean probed_as_draft;
  char *probed_reference_zoom;
};

VkfPlanner *vkf_planner_new(VkfPainters *painters) {
  VkfPlanner *self = g_new(VkfPlanner, 1);
  *self = (VkfPlanner){painters, vkf_painters_doubles(painters), vkf_reference_new(), vkf_atlas_new(FALSE),
                       vkf_atlas_new(TRUE)};
  vkf_probe_init(&self->probe);
  return self;
}

static void clear_baked(Baked *self) {
  g_free(self->text);
  g_bytes_unref(self->texels);
}

void vkf_planner_free(VkfPlanner *self) {
  vkf_reference_free(self->reference);
  vkf_atlas_free(self->atlas);
  vkf_atlas_free(self->inside_atlas);
  vkf_shaders_clear(&self->shaders);
  vkf_shaders_clear(&self->inside_shaders);
  vkf_palette_clear(&self->palette);
  vkf_palette_clear(&self->inside_palette);
  clear_baked(&self->picture);
  g_free(self->warning);
  vkf_probe_clear(&self->probe);
  vkf_scene_free(self->probed_scene);
  g_free(self->probed_reference_zoom);
  g_free(self);
}

VkfPlannerStats vkf_planner_stats(const VkfPlanner *self) {
  VkfPlannerStats stats = self->stats;
  stats.references += vkf_atlas_usage(self->atlas).charts + vkf_atlas_usage(self->inside_atlas).charts;
  stats.orbit += vkf_atlas_usage(self->atlas).seconds + vkf_atlas_usage(self->inside_atlas).seconds;
  return stats;
}

const char *vkf_planner_warning(const VkfPlanner *self) {
  return self->warning;
}

static GBytes *baked(Baked *self, const char *text, GBytes *(*bake)(const char *text)) {
  if (!self->texels || g_strcmp0(text, self->text) != 0) {
    clear_baked(self);
    *self = (Baked){g_strdup(text), bake(text)};
  }
  return self->texels;
}

static GBytes *shader_of(VkfPlanner *self, const VkfPlanParts *parts, GError **error) {
  if (parts->kind == VKF_KERNEL_TUNED)
    return vkf_tuned_shader(parts->numbers);
  gboolean watches = parts->kind == VKF_KERNEL_INSIDE;
  double start = vkf_now();
  GBytes *spirv = vkf_shaders_typed(watches ? &self->inside_shaders : &self->shaders, parts->program,
                                    parts->numbers, watches, error);
  self->stats.compile += vkf_now() - start;
  return spirv;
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
  VkfPlanParts parts = {scene,
                        VKF_PROBE_SIZE,
                        VKF_PIXELS_COUNTS,
                        probing->parts->program,
                        probing->parts->numbers,
                        VKF_KERNEL_TYPED,
                        .charts = *charts,
                        .picture = probing->parts->picture};
  g_autoptr(GBytes) spirv = parts.spirv = shader_of(probing->planner, &parts, error);
  if (!spirv)
    return NULL;
  g_autoptr(VkfHeldPlan) plan = vkf_plan_new(&parts);
  VkfPlanner *self = probing->planner;
  self->audit.work_left = self->audit.allowed;
  const VkfSample *samples = self->audit.clean_samples = sample(probing, plan, &self->audit.work_left, error);
  guint32 *counts = samples ? g_new(guint32, VKF_PROBE_SAMPLES) : NULL;
  for (int i = 0; samples && i < VKF_PROBE_SAMPLES; i++) {
    counts[vkf_pixel_of_sample(VKF_PROBE_SIZE, i)] = samples[i].count;
    if (samples[i].count == VKF_SPOILED)
      self->audit.clean_samples = NULL;
  }
  return counts;
}

/* Adds the numbers, the kernel and its reference to `parts`. */
static const VkfPlan *plan_in_numbers(VkfPlanner *self, const VkfRenderJob *job, VkfPlanParts parts,
                                      VkfNumberChoice choice, gboolean is_probe, const VkfWatch *watch,
                                      GError **error) {
  gboolean is_inside = parts.kind == VKF_KERNEL_INSIDE;
  parts.numbers = choice.numbers;
  g_autoptr(GBytes) spirv = parts.spirv = shader_of(self, &parts, error);
  if (!spirv)
    return NULL;
  VkfAtlasRequest request = {.job = job,
                             .program = parts.program,
                             .is_probe = is_probe,
                             .is_doubtful = choice.is_doubtful,
                             .probe = probe_charts,
                             .probe_data = &(Probing){self, job, watch, &parts},
                             .watch = watch};
  if (parts.numbers == VKF_NUMBERS_PERTURBED &&
      !(parts.kind == VKF_KERNEL_TUNED ? prepare_reference(self, job, &parts.reference, watch, error)
                                       : vkf_atlas_prepare(is_inside ? self->inside_atlas : self->atlas,
                                                           &request, &parts.charts, error)))
    return NULL;
  return vkf_plan_new(&parts);
}

static const VkfPlan *plan_kernel(VkfPlanner *self, const VkfRenderJob *job, VkfPlanParts parts,
                                  gboolean is_probe, const VkfWatch *watch, GError **error) {
  /* The inside's slopes are small differences between neighbors, as if the picture were this high. */
  const int inside_height = 16384;
  gboolean is_inside = parts.kind == VKF_KERNEL_INSIDE;
  int finer = is_inside ? CLAMP(inside_height / job->size.height, 4, G_MAXINT / job->size.width) : 1;
  VkfNumberChoice choice = vkf_choose_numbers(
      job->scene, parts.program, (VkfSize){job->size.width * finer, job->size.height * finer}, self->doubles);
  /* Slow doubles are the last resort, for a test that the spot check finds too fine for perturbation. */
  if (choice.numbers == VKF_NUMBERS_FP64 && choice.is_doubtful && !is_probe && !is_inside) {
    const VkfPlan *plan =
        plan_in_numbers(self, job, parts, (VkfNumberChoice){VKF_NUMBERS_PERTURBED, TRUE}, FALSE, watch, NULL);
    if (plan)
      return plan;
  }
  return plan_in_numbers(self, job, parts, choice, is_probe, watch, error);
}

static const VkfPlan *make_plan(VkfPlanner *self, const VkfRenderJob *job, gboolean is_probe,
                                const VkfWatch *watch, GError **error) {
  const VkfScene *scene = job->scene;
  gboolean has_colors = job->pixels != VKF_PIXELS_COUNTS;
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  VkfPlanParts parts = {
      scene, job->size, VKF_PIXELS_COUNTS, program, .kind = VKF_KERNEL_INSIDE, .band = job->band};
  if (vkf_scene_has_picture(scene))
    parts.picture = baked(&self->picture, scene->trap_pixels, vkf_mipmap_bake);
  gboolean has_inside = scene->inside != VKF_INSIDE_FLAT && (has_colors || is_probe);
  /* The inside's kernel does not run color code. */
  VkfProgram *colors = g_steal_pointer(&program->colors);
  g_autoptr(VkfHeldPlan) inside = has_inside ? plan_kernel(self, job, parts, is_probe, watch, error) : NULL;
  program->colors = colors;
  if (has_inside && !inside)
    return NULL;

  parts.pixels = job->pixels;
  parts.kind = program->rule.power && !colors ? VKF_KERNEL_TUNED : VKF_KERNEL_TYPED;
  parts.inside = inside;
  parts.with_slopes = (job->flags & VKF_RENDER_SLOPES) != 0;
  parts.palette = has_colors ? vkf_palette_outside(&self->palette, scene) : NULL;
  parts.inside_palette = has_colors ? vkf_palette_inside(&self->inside_palette, scene) : NULL;
  const VkfPlan *plan = plan_kernel(self, job, parts, is_probe, watch, error);
  if (!plan)
    return NULL;
  self->stats.numbers = vkf_numbers_name(plan->numbers);
  self->stats.reference_steps = plan->table.steps;
  self->stats.skips = plan->table.skips;
  return plan;
}

const VkfPlan *vkf_planner_plan(VkfPlanner *self, const VkfRenderJob *job, const VkfWatch *watch,
                                GError **error) {
  self->audit.allowed = VKF_PROBE_WORK;
  return make_plan(self, job, FALSE, watch, error);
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
  self->audit.allowed = fmin(run->work_left, VKF_PROBE_WORK);
  self->audit.clean_samples = NULL;
  g_autoptr(VkfHeldPlan) plan = make_plan(self, &job, TRUE, probing->watch, error);
  if (!plan)
    return FALSE;
  if (self->audit.clean_samples && !plan->inside &&
      (self->audit.work_left >= 0 || isfinite(run->work_left))) {
    run->samples = self->audit.clean_samples;
    run->work_left -= self->audit.allowed - self->audit.work_left;
  } else {
    run->samples = sample(probing, plan, &run->work_left, error);
  }
  run->hopeless_limit = hopeless_limit(self, plan, scene);
  return run->samples != NULL;
}

static gboolean update_probe(VkfPlanner *self, const VkfScene *scene, const VkfRenderJob *job,
                             gboolean colors, const VkfWatch *watch, GError **error) {
  gboolean draft = (job->flags & VKF_RENDER_DRAFT) != 0;
  g_autoptr(VkfScene) wanted = vkf_probe_scene(scene, job->size);
  if (!colors || scene->inside_levels || !vkf_scene_has_inside_gradient(scene))
    wanted->inside = VKF_INSIDE_FLAT;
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
  scene->transfer = vkf_scene_transfer(scene);
  if (!scene->memory && (!colors || vkf_scene_has_own_range(scene)))
    scene->memory = VKF_USUAL_MEMORY;
  if (scene->iterations == 0 || (colors && vkf_probe_is_needed(scene))) {
    if (!update_probe(self, scene, job, colors, watch, error))
      return NULL;
    scene->iterations = self->probe.iterations;
    vkf_probe_fit_colors(&self->probe, scene, job->scene->transfer < 0 && !vkf_scene_has_own_range(scene));
    self->warning = vkf_probe_warning(&self->probe);
  }
  /* This also takes it out of auto-keys, which releases without the key would refuse. */
  if (scene->memory == VKF_USUAL_MEMORY && !job->scene->memory)
    vkf_scene_set_number(scene, "memory", VKF_USUAL_MEMORY, NULL);
  return g_steal_pointer(&scene);
}
