#include "escape/render/reference-set.h"

#include "base/clock.h"
#include "base/memory.h"
#include "escape/render/spot-check.h"
#include "escape/scene/compile.h"
#include "formula/tokens.h"

enum {
  NEGLIGIBLE = 1, /* spoiled samples of the probe */
  MENDABLE = 4,   /* with more, mending could take longer than the picture */
  SAFE_STRETCH_BITS = 6,
};

struct VkfAtlas {
  gboolean for_inside;
  VkfScene *scene; /* that the first chart was made for */
  VkfTableSpec spec;
  VkfChart first;

  VkfScene *audited; /* the view that `charts` are for; NULL: none */
  VkfCharts charts;
  guint32 *counts;  /* of its probe, until they have been checked */
  GArray *suspects; /* of int: those of them that are spoiled */

  VkfAtlasUsage usage;
};

VkfAtlas *vkf_atlas_new(gboolean for_inside) {
  VkfAtlas *self = g_new0(VkfAtlas, 1);
  self->for_inside = for_inside;
  self->suspects = g_array_new(FALSE, FALSE, sizeof(int));
  return self;
}

static void forget_audit(VkfAtlas *self) {
  g_clear_pointer(&self->audited, vkf_scene_free);
  g_clear_pointer(&self->counts, g_free);
  g_clear_pointer(&self->charts.texels, g_bytes_unref);
  g_array_set_size(self->suspects, 0);
}

static void forget(VkfAtlas *self) {
  forget_audit(self);
  g_clear_pointer(&self->scene, vkf_scene_free);
  g_clear_pointer(&self->first.texels, g_bytes_unref);
}

void vkf_atlas_free(VkfAtlas *self) {
  forget(self);
  g_array_unref(self->suspects);
  g_free(self);
}

VkfAtlasUsage vkf_atlas_usage(const VkfAtlas *self) {
  return self->usage;
}

guint vkf_atlas_hopeless_limit(const VkfAtlas *self) {
  return self->first.hopeless;
}

static VkfTableSpec spec_of(const VkfAtlas *self, const VkfScene *scene, VkfSize size) {
  VkfTableSpec spec = vkf_table_spec(scene, size);
  if (self->for_inside)
    spec.measure = (VkfMeasureRule){VKF_MEASURE_DIP};
  return spec;
}

static gboolean build(VkfAtlas *self, VkfChart *chart, const VkfScene *scene, VkfPlace place,
                      const VkfTableSpec *spec, const VkfWatch *watch, GError **error) {
  double start = vkf_now();
  gboolean built = vkf_chart_build(chart, scene, place, 0, spec, watch, error);
  self->usage.charts++;
  self->usage.seconds += vkf_now() - start;
  return built;
}

/* Unless it is for a draft, a kept chart must be the very one that would be made now. */
static gboolean first_serves(const VkfAtlas *self, const VkfScene *scene, VkfTableSpec spec, gboolean draft,
                             VkfPlace *center) {
  const double most_bits_in = 4;
  VkfChanges changes = self->scene ? vkf_scene_changes(self->scene, scene) : VKF_CHANGES_ORBITS;
  if (changes & VKF_CHANGES_ORBITS)
    return FALSE;
  g_autofree char *code = vkf_scene_code(scene);
  guint made_for = self->spec.max_steps;
  gboolean is_complete = self->first.longest < made_for && (draft || self->first.longest < spec.max_steps);
  if (made_for != spec.max_steps &&
      (vkf_code_mentions(code, "maxit") || !(is_complete || (draft && made_for > spec.max_steps))))
    return FALSE;
  spec.max_steps = made_for;
  return vkf_table_specs_equal(&spec, &self->spec) &&
         (draft ? vkf_view_is_near(self->scene, scene, most_bits_in, center)
                : !(changes & VKF_CHANGES_PLACE));
}

static gboolean prepare_first(VkfAtlas *self, const VkfAtlasRequest *request, VkfPlace *center,
                              GError **error) {
  const VkfRenderJob *job = request->job;
  VkfScene deepest = *job->scene;
  if (job->reference_zoom)
    deepest.zoom = (char *)job->reference_zoom;
  VkfTableSpec spec = spec_of(self, &deepest, job->size);
  if (first_serves(self, &deepest, spec, (job->flags & VKF_RENDER_DRAFT) != 0, center))
    return TRUE;
  forget(self);
  *center = (VkfPlace){0, 0};
  if (!build(self, &self->first, &deepest, *center, &spec, request->watch, error))
    return FALSE;
  self->scene = vkf_scene_copy(&deepest);
  self->spec = spec;
  return TRUE;
}

static gboolean add_chart(VkfAtlas *self, const VkfAtlasRequest *request, const VkfScene *probed, int sample,
                          GError **error) {
  int row = sample / VKF_PROBE_SIZE.width;
  VkfPlace place = vkf_view_place(probed, VKF_PROBE_SIZE, sample % VKF_PROBE_SIZE.width + 0.5, row + 0.5);
  /* The kernel must place the reference exactly. */
  place = (VkfPlace){(float)place.u, (float)place.v};
  VkfChart chart;
  if (!build(self, &chart, probed, place, &self->charts.spec, request->watch, error))
    return FALSE;
  g_autoptr(GBytes) added = chart.texels;
  VkfCharts *charts = &self->charts;
  size_t before = g_bytes_get_size(charts->texels), size = before + g_bytes_get_size(added);
  char *joined = VKF_ALLOCATE(char, size, _("the reference orbit; use fewer iterations"), error);
  if (!joined)
    return FALSE;
  memcpy(joined, g_bytes_get_data(charts->texels, NULL), before);
  memcpy(joined + before, g_bytes_get_data(added, NULL), size - before);
  g_bytes_unref(charts->texels);
  charts->texels = g_bytes_new_take(joined, size);
  charts->each[charts->count].head = (guint32)(before / VKF_TEXEL_BYTES);
  charts->each[charts->count++].center = (VkfPlace){-place.u, -place.v};
  charts->steps += chart.steps;
  charts->skips += chart.skips;
  return TRUE;
}

static gboolean find_spoiled(VkfAtlas *self, const VkfAtlasRequest *request, const VkfScene *probed,
                             GError **error) {
  g_free(self->counts);
  const guint32 *counts = self->counts = request->probe(probed, &self->charts, request->probe_data, error);
  g_array_set_size(self->suspects, 0);
  for (int sample = 0; counts && sample < VKF_PROBE_SAMPLES; sample++)
    if (counts[sample] == VKF_SPOILED)
      g_array_append_val(self->suspects, sample);
  return counts != NULL;
}

/* Adds charts for as long as they help. */
static gboolean audit(VkfAtlas *self, const VkfAtlasRequest *request, const VkfScene *probed,
                      GError **error) {
  const int most_failures = 3;
  guint before = G_MAXUINT;
  self->charts.guarded = TRUE;
  self->charts.reporting = VKF_REPORT_ALL;
  for (int failures = 0;;) {
    if (!find_spoiled(self, request, probed, error))
      return FALSE;
    guint left = self->suspects->len;
    failures += left > before - before / 8 - 1;
    if (left <= NEGLIGIBLE || self->charts.count == VKF_MAX_CHARTS ||
        failures >= (left > VKF_TOLERATED_SAMPLES ? most_failures : 1))
      return TRUE;
    before = left;
    int sample =
        g_array_index(self->suspects, int, (guint)(fmod(0.5 + 0.382 * (self->charts.count - 1), 1) * left));
    if (!add_chart(self, request, probed, sample, error))
      return FALSE;
  }
}

/* Errors under half a pixel do not show, so only worse ones are mended, if they are few. Exact iteration
 * judges what is left. */
static gboolean judge(VkfAtlas *self, const VkfAtlasRequest *request, const VkfScene *probed,
                      GError **error) {
  g_autoptr(GArray) suspects = g_array_copy(self->suspects);
  self->charts.reporting = VKF_REPORT_WORST;
  if (self->suspects->len > MENDABLE && !find_spoiled(self, request, probed, error))
    return FALSE;
  if (self->suspects->len > MENDABLE) {
    self->charts.reporting = VKF_TRUST_ALL;
    if (!find_spoiled(self, request, probed, error))
      return FALSE;
  }
  VkfSpotCheck check = {.probed = probed,
                        .height = request->job->size.height,
                        .counts = self->counts,
                        .suspects = suspects,
                        .is_doubtful = request->is_doubtful,
                        .is_draft = (request->job->flags & VKF_RENDER_DRAFT) != 0};
  return self->for_inside || vkf_spot_check(&check, request->watch, error);
}

gboolean vkf_atlas_prepare(VkfAtlas *self, const VkfAtlasRequest *request, VkfCharts *charts,
                           GError **error) {
  const VkfRenderJob *job = request->job;
  VkfPlace center = {0, 0};
  if (!prepare_first(self, request, &center, error))
    return FALSE;
  /* Usual sizes share their charts, as do all passes of a draft. */
  int log2_pixel =
      -(int)g_bit_storage((gulong)(job->flags & VKF_RENDER_DRAFT ? 1 : job->size.height - 1) | 1023);
  g_autoptr(VkfScene) probed = vkf_probe_scene(job->scene, job->size);
  if (!self->audited || vkf_scene_changes(self->audited, probed) & VKF_CHANGES_VALUES ||
      self->charts.log2_pixel != log2_pixel) {
    forget_audit(self);
    self->charts = (VkfCharts){.texels = g_bytes_ref(self->first.texels),
                               .count = 1,
                               .each = {{0, center}},
                               .log2_pixel = log2_pixel,
                               .spec = spec_of(self, probed, job->size),
                               .steps = self->first.steps,
                               .skips = self->first.skips};
    /* Rebasing to 0 is all that a tame formula needs, unless the view is very skewed. */
    gboolean is_safe =
        request->program->is_tame && !request->is_doubtful && fabs(log2(probed->stretch)) < SAFE_STRETCH_BITS;
    if (!is_safe && !audit(self, request, probed, error))
      return FALSE;
    self->audited = vkf_scene_copy(probed);
  }
  if (self->counts && !request->is_probe) {
    gboolean is_right = judge(self, request, probed, error);
    g_clear_pointer(&self->counts, g_free);
    if (!is_right) {
      forget_audit(self);
      return FALSE;
    }
  }
  *charts = self->charts;
  if (request->is_probe)
    charts->reporting = VKF_TRUST_ALL;
  return TRUE;
}
