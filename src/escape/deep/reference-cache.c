#include "escape/deep/reference-cache.h"

#include "base/clock.h"
#include "escape/deep/general/reference.h"
#include "escape/deep/power/skips.h"
#include "escape/scene/compile.h"
#include "formula/tokens.h"

void vkf_reference_cache_clear(VkfReferenceCache *self) {
  vkf_scene_free(self->scene);
  vkf_orbit_free(self->center);
  vkf_orbit_free(self->critical);
  vkf_table_clear(&self->reference.table);
  *self = (VkfReferenceCache){.usage = self->usage};
}

static gboolean serves_view(VkfReferenceCache *self, const VkfReferenceRequest *request) {
  const VkfScene *scene = request->scene;
  self->offset = (VkfPlace){0, 0};
  if (!self->scene || request->is_power != (self->center != NULL))
    return FALSE;
  VkfChanges changes = vkf_scene_changes(self->scene, scene);
  if (changes & VKF_CHANGES_ORBITS)
    return FALSE;
  if (!request->is_draft)
    return !(changes & VKF_CHANGES_PLACE);
  /* An orbit that was cut for a larger view hands its points back too coarsely for a much smaller one. */
  gboolean may_be_cut = !request->is_power || self->center->end == VKF_ORBIT_CUT || scene->julia;
  return vkf_view_is_near(self->scene, scene, may_be_cut ? 4 : 20, &self->offset);
}

static gboolean serves_spec(const VkfReferenceCache *self, const VkfReferenceRequest *request) {
  VkfTableSpec spec = request->spec;
  guint longest = self->reference.longest, made_for = self->spec.max_steps;
  /* Only a Julia set's second orbit cannot be adapted: it depends on how far the first went. */
  if (request->is_power)
    return request->is_draft || !request->scene->julia || self->center->steps <= spec.max_steps;
  g_autofree char *code = vkf_scene_code(request->scene);
  gboolean is_complete = longest < made_for && (request->is_draft || longest < spec.max_steps);
  if (made_for != spec.max_steps && (vkf_code_mentions(code, "maxit") ||
                                     !(is_complete || (request->is_draft && made_for > spec.max_steps))))
    return FALSE;
  spec.max_steps = made_for;
  return vkf_table_specs_equal(&spec, &self->spec);
}

static gboolean make_reference(VkfReferenceCache *self, const VkfReferenceRequest *request,
                               const VkfWatch *watch, GError **error) {
  vkf_reference_cache_clear(self);
  self->usage.references++;
  if (request->is_power)
    self->center = vkf_orbit_new(request->scene, request->program->rule, error);
  else
    vkf_general_reference(&self->reference, request->scene, request->program, (VkfPlace){0, 0}, 0,
                          &request->spec, watch, error);
  if (!self->center && !self->reference.table.texels)
    return FALSE;
  self->scene = vkf_scene_copy(request->scene);
  self->spec = request->spec;
  return TRUE;
}

/* Steps that the orbits do not have make no difference. */
static VkfTableSpec spec_within_orbits(const VkfReferenceCache *self, VkfTableSpec spec) {
  spec.max_steps = MIN(spec.max_steps, MAX(self->center->steps, self->critical ? self->critical->steps : 0));
  return spec;
}

static gboolean has_power_table(const VkfReferenceCache *self, const VkfTableSpec *spec) {
  VkfTableSpec needed = spec_within_orbits(self, *spec);
  return self->reference.table.texels && !vkf_orbit_is_short_of(self->center, spec->max_steps) &&
         !(self->critical && vkf_orbit_is_short_of(self->critical, spec->max_steps)) &&
         vkf_table_specs_equal(&needed, &self->spec);
}

static guint hopeless_limit_of_orbits(const VkfReferenceCache *self) {
  const VkfOrbit *orbits[] = {self->center, self->critical};
  guint length = 1, worthwhile = VKF_MAX_ITERATIONS;
  for (size_t i = 0; i < G_N_ELEMENTS(orbits) && orbits[i]; i++) {
    length += orbits[i]->steps;
    if (orbits[i]->end == VKF_ORBIT_OPEN)
      worthwhile = MIN(worthwhile, vkf_worthwhile_steps(orbits[i]->log2_spreads, orbits[i]->max_bits));
  }
  return vkf_hopeless_limit(length, worthwhile);
}

static gboolean make_power_table(VkfReferenceCache *self, const VkfTableSpec *spec, double *seconds,
                                 const VkfWatch *watch, GError **error) {
  vkf_table_clear(&self->reference.table);
  g_autoptr(VkfSkips) skips = vkf_skips_new(spec);
  if (!vkf_skips_follow(skips, self->center, seconds, watch, error))
    return FALSE;
  if (self->scene->julia) {
    if (!self->critical || self->critical_made_for != self->center->steps) {
      vkf_orbit_free(self->critical);
      self->critical = vkf_orbit_new_critical(self->scene, self->center, error);
      self->critical_made_for = self->center->steps;
    }
    if (!self->critical || !vkf_skips_follow(skips, self->critical, seconds, watch, error))
      return FALSE;
  }
  self->reference = (VkfReference){vkf_skips_finish(skips), .hopeless_limit = hopeless_limit_of_orbits(self)};
  self->spec = spec_within_orbits(self, *spec);
  return TRUE;
}

gboolean vkf_reference_cache_prepare(VkfReferenceCache *self, const VkfReferenceRequest *request,
                                     const VkfWatch *watch, GError **error) {
  double start = vkf_now(), table_seconds = 0;
  gboolean ok = (serves_view(self, request) && serves_spec(self, request)) ||
                make_reference(self, request, watch, error);
  if (ok && request->is_power && !has_power_table(self, &request->spec))
    ok = make_power_table(self, &request->spec, &table_seconds, watch, error);
  self->usage.orbit_seconds += vkf_now() - start - table_seconds;
  self->usage.table_seconds += table_seconds;
  return ok;
}
