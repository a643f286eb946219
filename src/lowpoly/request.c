#include "lowpoly/request.h"

#include "io/picture-reader.h"
#include "kind/load.h"
#include "lowpoly/emphasis.h"
#include "lowpoly/points-file.h"

VkfLowpolyRequest vkf_lowpoly_request_new(void) {
  return (VkfLowpolyRequest){vkf_settings_new(&vkf_style_settings)};
}

VkfLowpolyRequest vkf_lowpoly_request_copy(const VkfLowpolyRequest *self) {
  VkfStyleFiles files = self->files;
  return (VkfLowpolyRequest){
      vkf_settings_copy(&vkf_style_settings, self->style),
      {files.points ? g_bytes_ref(files.points) : NULL, files.mask ? g_bytes_ref(files.mask) : NULL},
      self->finder};
}

static void forget_files(VkfLowpolyRequest *self) {
  g_clear_pointer(&self->files.points, g_bytes_unref);
  g_clear_pointer(&self->files.mask, g_bytes_unref);
}

void vkf_lowpoly_request_clear(VkfLowpolyRequest *self) {
  g_clear_pointer(&self->style, vkf_style_free);
  forget_files(self);
}

static gboolean set_style(const char *key, const char *text, void *style, GError **error) {
  return vkf_settings_set(&vkf_style_settings, style, key, text, error);
}

VkfWordSink vkf_lowpoly_request_sink(VkfLowpolyRequest *self) {
  return (VkfWordSink){set_style, self->style};
}

static GBytes *load_mask(VkfMaskFinder finder, const char *name, GError **error) {
  GError *failure = NULL;
  GBytes *mask = finder.find ? finder.find(name, finder.data, &failure) : NULL;
  if (failure)
    vkf_blame_file(&failure, name);
  g_auto(VkfPicture) picture = {0};
  if (!mask && !failure && vkf_picture_init(&picture, name, &failure))
    mask = vkf_mask_new(&picture.source, &failure);
  if (failure)
    g_propagate_prefixed_error(error, failure, "mask=");
  return mask;
}

gboolean vkf_lowpoly_request_load(VkfLowpolyRequest *self, GError **error) {
  const VkfStyle *style = self->style;
  forget_files(self);
  self->files.points = style->points_file ? vkf_points_load(style->points_file, error) : NULL;
  if (style->points_file && !self->files.points)
    return FALSE;
  self->files.mask = style->mask ? load_mask(self->finder, style->mask, error) : NULL;
  return self->files.mask || !style->mask;
}
