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
      limit = MIN(limit, vkf_orbit_worthwhile_steps(orbits[i]));
  }
  return (guint)MIN(limit, MAX(length << 12, 1 << 20));
}

/* Whether the kept orbits are close and precise enough for `scene`, and if so where its center lies. */
static gboolean serves_nearby(const VkfReference *self, const VkfScene *scene, VkfPlace *center) {
  const double farthest = 8, most_bits_out = 24;
  /* An orbit that was cut for a larger view hands its points back too coarsely for a much smaller one. */
  double most_bits_in = self->center->end == VKF_ORBIT_CUT || scene->julia ? 4 : 20;
  double bits_in = vkf_view_log2_height(self->scene) - vkf_view_log2_height(scene);
  if (bits_in > most_bits_in || -bits_in > most_bits_out)
    return FALSE;
  g_auto(VkfPoint) point;
  vkf_point_init(&point, self->scene->re, self->scene->im, vkf_view_bits(scene));
  VkfPlace place = vkf_view_locate(scene, &point);
  *center = (VkfPlace){-place.u, -place.v};
  return hypot(place.u, place.v) <= farthest;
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

static VkfTableSpec spec_for(const VkfReference *self, const VkfScene *scene, VkfSize size) {
  guint longest = MAX(vkf_orbit_steps(self->center), self->critical ? vkf_orbit_steps(self->critical) : 0);
  /* An error of this share of a point's offset moves it by under 1/200 pixel. Usual sizes share a table. */
  guint side_bits = MAX(g_bit_storage((gulong)MAX(size.width, size.height) - 1), 12);
  VkfTableSpec spec = {.shape = vkf_view_shape(scene),
                       .max_steps = MIN(longest, (guint)scene->iterations),
                       .log2_tolerance = -7.0 - side_bits};
  if (vkf_scene_coloring(scene)->follows_orbit)
    spec.measure = (VkfMeasureRule){vkf_scene_coloring(scene)->measure, scene->stripes, scene->trap};
  return spec;
}

gboolean vkf_reference_prepare(VkfReference *self, const VkfScene *scene, VkfSize size, gboolean nearby,
                               VkfReferenceUse *use, const VkfWatch *watch, GError **error) {
  *use = (VkfReferenceUse){0};
  double start = vkf_now();
  VkfChanges changes = self->scene ? vkf_scene_changes(self->scene, scene) : VKF_CHANGES_ORBITS;
  gboolean keep = !(changes & VKF_CHANGES_ORBITS);
  if (keep && nearby)
    keep = serves_nearby(self, scene, &use->center);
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

  VkfTableSpec spec = spec_for(self, scene, size);
  // A false mismatch, as between 0 and -0, only costs a rebuild.
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
  if (!self->table.texels || memcmp(&spec, &self->spec, sizeof spec) != 0) {
    g_clear_pointer(&self->table.texels, g_bytes_unref);
    self->spec = spec;
    if (!vkf_table_build(&self->table, self->center, self->critical, &spec, watch, error))
      return FALSE;
  }
  use->table = self->table;
  use->table_seconds = vkf_now() - start - use->orbit_seconds;
  return TRUE;
}
