#include "request/lowpoly.h"

#include "io/points-file.h"

VkfLowpolyRequest vkf_lowpoly_request_new(void) {
  return (VkfLowpolyRequest){vkf_settings_new(&vkf_style_settings)};
}

void vkf_lowpoly_request_clear(VkfLowpolyRequest *self) {
  g_clear_pointer(&self->style, vkf_style_free);
  g_clear_pointer(&self->points, g_bytes_unref);
}

static gboolean set_style(const char *key, const char *text, void *style, GError **error) {
  return vkf_settings_set(&vkf_style_settings, style, key, text, error);
}

VkfWordSink vkf_lowpoly_request_sink(VkfLowpolyRequest *self) {
  return (VkfWordSink){set_style, self->style};
}

gboolean vkf_lowpoly_request_load(VkfLowpolyRequest *self, GError **error) {
  g_clear_pointer(&self->points, g_bytes_unref);
  self->points = self->style->points_file ? vkf_points_load(self->style->points_file, error) : NULL;
  return self->points || !self->style->points_file;
}
