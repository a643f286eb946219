#include "deep/reference.h"

#include "base/clock.h"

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
  g_bytes_unref(self->table.texels);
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
    length += vkf_orbit_steps(orbits[i]);
    if (orbits[i]->end == VKF_ORBIT_OPEN)
      limit = MIN(limit, vkf_worthwhile_steps(orbits[i]->log2_spreads, orbits[i]->max_bits));
  }
  return (guint)MIN(limit, MAX(length << 12, 1 << 20));
}

static gboolean extend_orbits(VkfReference *self, guint steps, const VkfWatch *watch, GError **error) {
  if (!vkf_orbit_extend(self->center, steps, watch, error))
    return FALSE;
  if (!self->scene->julia)
    return TRUE;
  if (!self->critical || self->critical_made_for != vkf_orbit_steps(self->center)) {
    vkf_orbit_free(self->critical);
    self->critical = vkf_orbit_new_critical(self->scene, self->center, error);
    self->critical_made_for = vkf_orbit_steps(self->center);
    g_clear_pointer(&self->table.texels, g_bytes_unref);
  }
  return self->critical && vkf_orbit_extend(self->critical, steps, watch, error);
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
    keep = !(changes & VKF_CHANGES_PLACE) &&
           (!scene->julia || vkf_orbit_steps(self->center) <= (guint)scene->iterations);
  if (!keep) {
    forget(self);
    *use = (VkfReferenceUse){.is_new = TRUE};
    self->center = vkf_orbit_new(scene, error);
    if (!self->center)
      return FALSE;
    self->scene = vkf_scene_copy(scene);
  }
  if (!extend_orbits(self, (guint)scene->iterations, watch, error))
    return FALSE;
  use->orbit_seconds = vkf_now() - start;

  VkfTableSpec spec = vkf_table_spec(scene, size);
  spec.max_steps = MIN(spec.max_steps, MAX(vkf_orbit_steps(self->center),
                                           self->critical ? vkf_orbit_steps(self->critical) : 0));
  if (!self->table.texels || !vkf_table_specs_equal(&spec, &self->spec)) {
    g_clear_pointer(&self->table.texels, g_bytes_unref);
    self->spec = spec;
    if (!vkf_table_build(&self->table, self->center, self->critical, &spec, watch, error))
      return FALSE;
  }
  use->table = self->table;
  use->table_seconds = vkf_now() - start - use->orbit_seconds;
  return TRUE;
}
