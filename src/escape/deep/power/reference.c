#include "escape/deep/power/reference.h"

#include "base/clock.h"
#include "escape/deep/power/skips.h"

struct VkfReference {
  VkfScene *scene; /* that the orbits were made for */
  VkfOrbit *center, *critical;
  guint critical_made_for; /* steps of the center's orbit, on which the other depends */
  VkfTableSpec spec;
  VkfTable table;
};

VkfReference *vkf_reference_new(void) {
  return g_new0(VkfReference, 1);
}

static void forget(VkfReference *self) {
  vkf_scene_free(self->scene);
  vkf_orbit_free(self->center);
  vkf_orbit_free(self->critical);
  vkf_table_clear(&self->table);
  *self = (VkfReference){0};
}

void vkf_reference_free(VkfReference *self) {
  forget(self);
  g_free(self);
}

guint vkf_reference_hopeless_limit(const VkfReference *self) {
  const VkfOrbit *orbits[] = {self->center, self->critical};
  guint64 length = 1, limit = VKF_MAX_ITERATIONS;
  for (size_t i = 0; i < G_N_ELEMENTS(orbits) && orbits[i]; i++) {
    length += orbits[i]->steps;
    if (orbits[i]->end == VKF_ORBIT_OPEN)
      limit = MIN(limit, vkf_worthwhile_steps(orbits[i]->log2_spreads, orbits[i]->max_bits));
  }
  return (guint)MIN(limit, MAX(length << 12, 1 << 20));
}

/* Steps that the orbits do not have make no difference. */
static VkfTableSpec spec_within_orbits(const VkfReference *self, VkfTableSpec spec) {
  spec.max_steps = MIN(spec.max_steps, MAX(self->center->steps, self->critical ? self->critical->steps : 0));
  return spec;
}

static gboolean table_serves(const VkfReference *self, const VkfTableSpec *spec) {
  VkfTableSpec needed = spec_within_orbits(self, *spec);
  return self->table.texels && !vkf_orbit_is_short_of(self->center, spec->max_steps) &&
         !(self->critical && vkf_orbit_is_short_of(self->critical, spec->max_steps)) &&
         vkf_table_specs_equal(&needed, &self->spec);
}

static gboolean make_table(VkfReference *self, const VkfTableSpec *spec, double *seconds,
                           const VkfWatch *watch, GError **error) {
  vkf_table_clear(&self->table);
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
  self->table = vkf_skips_finish(skips);
  self->spec = spec_within_orbits(self, *spec);
  return TRUE;
}

gboolean vkf_reference_prepare(VkfReference *self, const VkfScene *scene, VkfSize size, gboolean nearby,
                               VkfReferenceUse *use, const VkfWatch *watch, GError **error) {
  *use = (VkfReferenceUse){0};
  double start = vkf_now();
  VkfChanges changes = self->scene ? vkf_scene_changes(self->scene, scene) : VKF_CHANGES_ORBITS;
  gboolean keep = !(changes & VKF_CHANGES_ORBITS);
  if (keep && nearby)
    /* An orbit that was cut for a larger view hands its points back too coarsely for a much smaller one. */
    keep = vkf_view_is_near(self->scene, scene, self->center->end == VKF_ORBIT_CUT || scene->julia ? 4 : 20,
                            &use->center);
  else if (keep) /* A Julia set's second orbit depends on how far the first went. */
    keep =
        !(changes & VKF_CHANGES_PLACE) && (!scene->julia || self->center->steps <= (guint)scene->iterations);
  if (!keep) {
    forget(self);
    *use = (VkfReferenceUse){.is_new = TRUE};
    self->center = vkf_orbit_new(scene, error);
    if (!self->center)
      return FALSE;
    self->scene = vkf_scene_copy(scene);
  }
  VkfTableSpec spec = vkf_table_spec(scene, size);
  if (!table_serves(self, &spec) && !make_table(self, &spec, &use->table_seconds, watch, error))
    return FALSE;
  use->table = self->table;
  use->orbit_seconds = vkf_now() - start - use->table_seconds;
  return TRUE;
}
