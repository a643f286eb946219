#include "escape/render/planner.h"

#include "escape/render/audit.h"
#include "escape/render/mipmap.h"
#include "escape/render/palette.h"

/* Texels, and the text that they were made from. */
typedef struct {
  char *text;
  GBytes *texels;
} Baked;

struct VkfPlanner {
  VkfPainters *painters;
  VkfShaders shaders;
  VkfReferenceCache caches[2]; /* outside and inside */
  VkfAudit audits[2];
  VkfPalette palette, inside_palette;
  Baked picture;
  VkfPlannerStats stats;
};

/* One plan in the making. */
typedef struct {
  const VkfRenderJob *job;
  const VkfProgram *program;
  gboolean is_probe;
  VkfAuditRun audit_run;
  const VkfWatch *watch;
} Planning;

VkfPlanner *vkf_planner_new(VkfPainters *painters) {
  return g_memdup2(&(VkfPlanner){painters}, sizeof(VkfPlanner));
}

static void clear_baked(Baked *self) {
  g_free(self->text);
  g_bytes_unref(self->texels);
}

void vkf_planner_free(VkfPlanner *self) {
  for (size_t i = 0; i < G_N_ELEMENTS(self->caches); i++) {
    vkf_reference_cache_clear(&self->caches[i]);
    vkf_audit_clear(&self->audits[i]);
  }
  vkf_shaders_clear(&self->shaders);
  vkf_palette_clear(&self->palette);
  vkf_palette_clear(&self->inside_palette);
  clear_baked(&self->picture);
  g_free(self);
}

VkfPlannerStats vkf_planner_stats(const VkfPlanner *self) {
  VkfPlannerStats stats = self->stats;
  stats.compile_seconds = self->shaders.seconds;
  for (size_t i = 0; i < G_N_ELEMENTS(self->caches); i++) {
    stats.usage.references += self->caches[i].usage.references + self->audits[i].usage.references;
    stats.usage.orbit_seconds += self->caches[i].usage.orbit_seconds + self->audits[i].usage.orbit_seconds;
    stats.usage.table_seconds += self->caches[i].usage.table_seconds;
  }
  return stats;
}

static GBytes *baked(Baked *self, const char *text, GBytes *(*bake)(const char *text)) {
  if (!self->texels || g_strcmp0(text, self->text) != 0) {
    clear_baked(self);
    *self = (Baked){g_strdup(text), bake(text)};
  }
  return self->texels;
}

static gboolean find_references(VkfPlanner *self, Planning *planning, VkfPlanParts *parts,
                                gboolean is_doubtful, GError **error) {
  const VkfRenderJob *job = planning->job;
  gboolean is_inside = parts->kind == VKF_KERNEL_INSIDE;
  VkfScene deepest = *job->scene;
  if (job->reference_zoom)
    deepest.zoom = (char *)job->reference_zoom;
  VkfReferenceRequest request = {.scene = &deepest,
                                 .program = parts->program,
                                 .spec = vkf_table_spec(job->scene, job->size),
                                 .is_power = parts->kind == VKF_KERNEL_POWER,
                                 .is_draft = (job->flags & VKF_RENDER_DRAFT) != 0};
  /* The inside's skips tell how flat their steps are, and carry no coloring's measure. */
  if (is_inside)
    request.spec.measure = (VkfMeasureRule){VKF_MEASURE_DIP};
  VkfReferenceCache *cache = &self->caches[is_inside];
  if (!vkf_reference_cache_prepare(cache, &request, planning->watch, error))
    return FALSE;
  parts->references = (VkfReferenceSet){
      .table = cache->reference.table, .spec = request.spec, .count = 1, .each = {{.offset = cache->offset}}};

  VkfAuditRequest audit = {.parts = parts,
                           .painters = self->painters,
                           .shaders = &self->shaders,
                           .run = &planning->audit_run,
                           .is_draft = request.is_draft,
                           .is_probe = planning->is_probe,
                           .is_doubtful = is_doubtful,
                           .watch = planning->watch};
  return request.is_power || vkf_audit_view(&self->audits[is_inside], &audit, &parts->references, error);
}

/* Adds the numbers and the references to `parts`. */
static const VkfPlan *plan_kernel(VkfPlanner *self, Planning *planning, VkfPlanParts parts, GError **error) {
  /* The inside's slopes are small differences between neighbors, as if the picture were this high. */
  const int inside_height = 16384;
  gboolean is_inside = parts.kind == VKF_KERNEL_INSIDE;
  VkfSize size = parts.size;
  int finer = is_inside ? CLAMP(inside_height / size.height, 4, G_MAXINT / size.width) : 1;
  VkfNumberChoice choice =
      vkf_choose_numbers(parts.scene, parts.program, (VkfSize){size.width * finer, size.height * finer},
                         vkf_painters_doubles(self->painters));
  parts.numbers = choice.numbers;
  if (choice.numbers == VKF_NUMBERS_PERTURBED &&
      !find_references(self, planning, &parts, choice.is_doubtful, error))
    return NULL;
  /* Slow doubles are the last resort, for a test that the spot check finds too fine for perturbation. */
  if (choice.numbers == VKF_NUMBERS_FP64 && choice.is_doubtful && !planning->is_probe && !is_inside) {
    VkfPlanParts perturbed = parts;
    perturbed.numbers = VKF_NUMBERS_PERTURBED;
    if (find_references(self, planning, &perturbed, TRUE, NULL))
      parts = perturbed;
  }
  return vkf_plan_new(&parts, &self->shaders, error);
}

static const VkfPlan *make_plan(VkfPlanner *self, Planning *planning, GError **error) {
  const VkfRenderJob *job = planning->job;
  const VkfScene *scene = job->scene;
  gboolean has_colors = job->pixels != VKF_PIXELS_COUNTS;
  VkfPlanParts parts = {.scene = scene,
                        .size = job->size,
                        .pixels = VKF_PIXELS_COUNTS,
                        .program = planning->program,
                        .kind = VKF_KERNEL_INSIDE,
                        .ring = job->ring};
  if (vkf_scene_has_picture(scene))
    parts.picture = baked(&self->picture, scene->trap_pixels, vkf_mipmap_bake);
  gboolean has_inside = scene->inside != VKF_INSIDE_FLAT && (has_colors || planning->is_probe);
  g_autoptr(VkfHeldPlan) inside = has_inside ? plan_kernel(self, planning, parts, error) : NULL;
  if (has_inside && !inside)
    return NULL;

  parts.pixels = job->pixels;
  parts.runs_color_code = parts.program->colors != NULL;
  parts.kind = parts.program->rule.power && !parts.runs_color_code ? VKF_KERNEL_POWER : VKF_KERNEL_GENERAL;
  parts.inside = inside;
  parts.with_slopes = (job->flags & VKF_RENDER_SLOPES) != 0;
  parts.palette = has_colors ? vkf_palette_outside(&self->palette, scene) : NULL;
  parts.inside_palette = has_colors ? vkf_palette_inside(&self->inside_palette, scene) : NULL;
  const VkfPlan *plan = plan_kernel(self, planning, parts, error);
  if (!plan)
    return NULL;
  self->stats.numbers = vkf_numbers_name(plan->numbers);
  self->stats.reference_steps = plan->table.steps;
  self->stats.skips = plan->table.skips;
  return plan;
}

const VkfPlan *vkf_planner_plan(VkfPlanner *self, const VkfRenderJob *job, const VkfProgram *program,
                                const VkfWatch *watch, GError **error) {
  Planning planning = {.job = job, .program = program, .audit_run = {VKF_PROBE_WORK}, .watch = watch};
  return make_plan(self, &planning, error);
}

gboolean vkf_planner_probe(VkfPlanner *self, const VkfRenderJob *job, const VkfProgram *program,
                           VkfProbeRun *run, const VkfWatch *watch, GError **error) {
  Planning planning = {.job = job,
                       .program = program,
                       .is_probe = TRUE,
                       .audit_run = {fmin(run->work_left, VKF_PROBE_WORK)},
                       .watch = watch};
  g_autoptr(VkfHeldPlan) plan = make_plan(self, &planning, error);
  if (!plan)
    return FALSE;
  const VkfAuditRun *audited = &planning.audit_run;
  if (audited->samples && !plan->inside && (audited->work_left >= 0 || isfinite(run->work_left))) {
    run->samples = audited->samples;
    run->work_left -= audited->allowed - audited->work_left;
  } else {
    run->samples = vkf_painters_probe(self->painters, plan, &run->work_left, watch, error);
  }
  /* The slowest escapes, between touching bulbs, take about pi over the gap's width. */
  run->hopeless_limit = plan->numbers == VKF_NUMBERS_PERTURBED
                            ? self->caches[0].reference.hopeless_limit
                            : (guint)exp2(CLAMP(10 - vkf_view_log2_height(job->scene), 16, 22));
  return run->samples != NULL;
}
