#include "explore/preview.h"

#include "escape/scene/view.h"

VkfFrame *vkf_frame_new(const VkfScene *scene, VkfSize full_size, VkfSize size) {
  VkfFrame *self = g_new(VkfFrame, 1);
  *self = (VkfFrame){vkf_scene_copy(scene), full_size,
                     cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height)};
  return self;
}

void vkf_frame_free(VkfFrame *self) {
  if (!self)
    return;
  vkf_scene_free(self->scene);
  cairo_surface_destroy(self->surface);
  g_free(self);
}

void vkf_frame_paint(const VkfFrame *self, cairo_t *cr, const VkfScene *scene, VkfSize full_size,
                     VkfSize size) {
  /* Another set's picture stays where it is until the new one comes, as does one that is mapped. */
  gboolean moves = !(vkf_scene_changes(self->scene, scene) & VKF_CHANGES_SET) && !vkf_view_is_mapped(scene);
  VkfPixelMap map = {{1, 0, 0, 1}, 0, 0};
  if (moves && !vkf_view_map(self->scene, self->full_size, scene, full_size, &map))
    return;
  VkfSize shown = moves ? full_size : self->full_size;
  double width = cairo_image_surface_get_width(self->surface),
         height = cairo_image_surface_get_height(self->surface);
  cairo_matrix_t matrix = {map.linear.xx, map.linear.yx, map.linear.xy, map.linear.yy, map.x0, map.y0},
                 shrink;
  cairo_matrix_scale(&matrix, self->full_size.width / width, self->full_size.height / height);
  cairo_matrix_init_scale(&shrink, (double)size.width / shown.width, (double)size.height / shown.height);
  cairo_matrix_multiply(&matrix, &matrix, &shrink);

  cairo_save(cr);
  cairo_transform(cr, &matrix);
  cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
  cairo_rectangle(cr, 0, 0, width, height);
  cairo_set_source_surface(cr, self->surface, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_BILINEAR);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
  cairo_fill(cr);
  cairo_restore(cr);
}
