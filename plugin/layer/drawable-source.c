#include "layer/drawable-source.h"

#include "base/memory.h"
#include "formats.h"

#include <math.h>

static void apply_mask(const VkfDrawableSource *self, VkfRect part, void *pixels) {
  size_t count = (size_t)part.width * (size_t)part.height;
  g_autofree float *shown = g_new(float, count);
  vkf_drawable_read(self->mask, part, babl_format("Y float"), shown);
  guint8 *bytes = pixels;
  float *floats = pixels;
  for (size_t i = 0; i < count; i++)
    if (self->source.pixels == VKF_PIXELS_RGBA8)
      bytes[4 * i + 3] = (guint8)lrintf((float)bytes[4 * i + 3] * shown[i]);
    else
      floats[4 * i + 3] *= shown[i];
}

static gboolean read_strips(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfDrawableSource *self = data;
  VkfRect area = self->area;
  int rows = vkf_source_rows(self->source.size), left = 0, top = 0;
  gimp_drawable_get_offsets(self->drawable, &left, &top);
  g_autofree void *pixels = vkf_allocate((size_t)rows * (size_t)area.width,
                                         vkf_pixel_bytes(self->source.pixels), _("the picture"), error);
  if (!pixels)
    return FALSE;
  for (VkfStrip strip = {{.width = area.width}, pixels}; strip.rect.y < area.height;
       strip.rect.y += strip.rect.height) {
    /* GIMP kills a plug-in that asks for the tiles of a drawable which is gone. */
    if (!gimp_item_is_valid(self->drawable) || (self->mask != VKF_NONE && !gimp_item_is_valid(self->mask)))
      return vkf_fail(error, VKF_ERROR_FAILED, _("The image was closed during the render."));
    int y = area.y - top + strip.rect.y;
    strip.rect.height = MIN(rows - y % rows, area.height - strip.rect.y);
    VkfRect part = {.x = area.x - left, .y = y, .width = area.width, .height = strip.rect.height};
    vkf_drawable_read(self->drawable, part, self->format, pixels);
    if (self->mask != VKF_NONE)
      apply_mask(self, part, pixels);
    if (!sink(&strip, sink_data, error))
      return FALSE;
  }
  return TRUE;
}

/* By way of the drawable's own format, which is the one that the image's profile describes. */
static void to_srgb(void *data, VkfLinear *colors, size_t count) {
  const VkfDrawableSource *self = data;
  g_autoptr(GObject) profile = G_OBJECT(gimp_image_get_color_profile(self->image));
  g_autoptr(GObject) srgb = G_OBJECT(gimp_color_profile_new_rgb_srgb());
  const Babl *plain = babl_format("R'G'B'A float");
  const Babl *stored =
      gimp_drawable_is_indexed(self->drawable) ? self->format : gimp_drawable_get_format(self->drawable);
  g_autoptr(GObject) transform =
      profile
          ? G_OBJECT(gimp_color_transform_new(GIMP_COLOR_PROFILE(profile), stored, GIMP_COLOR_PROFILE(srgb),
                                              plain, GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC,
                                              GIMP_COLOR_TRANSFORM_FLAGS_BLACK_POINT_COMPENSATION))
          : NULL;
  if (!transform)
    return;
  g_autofree VkfEncoder *encoder = vkf_encoder_new(self->source.pixels);
  g_autofree VkfLinear *given = g_new(VkfLinear, count);
  g_autofree void *pixels = g_malloc_n(count, (size_t)babl_format_get_bytes_per_pixel(stored));
  vkf_encode(encoder, colors, given, count);
  babl_process(babl_fish(self->format, stored), given, pixels, (long)count);
  gimp_color_transform_process_pixels(GIMP_COLOR_TRANSFORM(transform), stored, pixels, plain, given, count);
  for (size_t i = 0; i < count; i++)
    for (int channel = 0; channel < 3; channel++)
      colors[i][channel] = (float)vkf_srgb_to_linear(CLAMP(given[i][channel], 0, 1)) * colors[i][3];
}

gboolean vkf_drawable_source_init(VkfDrawableSource *self, const VkfTarget *target, GError **error) {
  gegl_init(NULL, NULL);
  *self = (VkfDrawableSource){.image = target->image,
                              .drawable = target->layer != VKF_NONE ? target->layer : target->drawable,
                              .mask = VKF_NONE,
                              .temporary = target->drawable == VKF_NONE};
  /* A replaced layer keeps its mask and its filters, which must not count twice. */
  if (target->layer != VKF_NONE && !target->replace) {
    VkfItem filtered = vkf_host_filtered_copy(target->layer);
    self->in_scratch_image = filtered != VKF_NONE;
    self->drawable = self->in_scratch_image ? filtered : target->layer;
    VkfItem mask = gimp_layer_get_mask(self->drawable);
    self->mask = mask != VKF_NONE && gimp_layer_get_apply_mask(self->drawable) ? mask : VKF_NONE;
  }
  if (self->temporary)
    self->drawable = gimp_layer_new_from_visible(target->image, target->image, "visible");
  if (!vkf_rect_intersect(vkf_item_bounds(self->drawable), target->bounds, &self->area))
    return vkf_fail(error, VKF_ERROR_INPUT, "%s",
                    target->masked ? _("The selection does not touch the drawable.")
                                   : _("The drawable lies outside the image."));
  VkfFormat format = vkf_format_for_own_colors(gimp_drawable_get_format(self->drawable));
  self->format = format.babl;
  self->source = (VkfSource){.size = vkf_rect_size(self->area),
                             .pixels = format.pixels,
                             .read = read_strips,
                             .data = self,
                             .to_srgb = to_srgb};
  return TRUE;
}

void vkf_drawable_source_clear(VkfDrawableSource *self) {
  if (self->temporary && gimp_item_is_valid(self->drawable))
    gimp_item_delete(self->drawable);
  if (self->in_scratch_image)
    gimp_image_delete(gimp_item_get_image(self->drawable));
}
