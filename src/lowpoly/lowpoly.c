#include "lowpoly/lowpoly.h"

#include "base/clock.h"

gboolean vkf_lowpoly_check_size(VkfSize size, GError **error) {
  return MAX(size.width, size.height) <= VKF_MAX_POINT_COORDINATE ||
         vkf_fail(error, VKF_ERROR_INPUT, _("the picture is %dx%d, and a side may have at most %d pixels"),
                  size.width, size.height, VKF_MAX_POINT_COORDINATE);
}

static GBytes *place_points(const VkfLowpolyJob *job, const VkfWatch *watch, GError **error) {
  if (!job->source)
    return g_bytes_ref(job->files.points);
  gboolean needed = vkf_points_need_sketch(job->style);
  g_autoptr(VkfSketch) sketch = needed ? vkf_sketch_new(job->source, watch, error) : NULL;
  return sketch || !needed ? vkf_points_place(job->style, job->files, job->source->size, sketch, watch, error)
                           : NULL;
}

gboolean vkf_lowpoly_init(VkfLowpoly *self, const VkfLowpolyJob *job, const VkfWatch *watch, GError **error) {
  *self = (VkfLowpoly){0};
  double start = vkf_now();
  g_autoptr(GBytes) points = place_points(job, watch, error);
  self->point_seconds = vkf_now() - start;
  self->mesh = points ? vkf_delaunay(job->gpus, vkf_points_in(points), &self->stats, watch, error) : NULL;
  if (!self->mesh || !job->source)
    return self->mesh != NULL;
  start = vkf_now();
  self->facets = vkf_facets_new(self->mesh, job->style, job->source, watch, error);
  self->color_seconds = vkf_now() - start;
  return self->facets != NULL;
}

void vkf_lowpoly_clear(VkfLowpoly *self) {
  vkf_facets_free(self->facets);
  vkf_mesh_free(self->mesh);
}
