#include "drawable-source.h"

#include "base/memory.h"
#include "formats.h"

#include <math.h>

/* A buffer for each strip: one that lived longer would keep the whole drawable in this process. */
static void read_rectangle(VkfItem drawable, const GeglRectangle *rectangle, const Babl *format,
                           void *pixels) {
  GeglBuffer *buffer = gimp_drawable_get_buffer(drawable);
  gegl_buffer_get(buffer, rectangle, 1, format, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  g_object_unref(buffer);
}

static void apply_mask(const VkfDrawableSource *self, const GeglRectangle *rectangle, void *pixels) {
  size_t count = (size_t)rectangle->width * (size_t)rectangle->height;
  g_autofree float *shown = g_new(float, count);
  read_rectangle(self->mask, rectangle, babl_format("Y float"), shown);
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
  for (VkfStrip strip = {{0, 0, area.width, 0}, pixels}; strip.rect.y < area.height;
       strip.rect.y += strip.rect.height) {
    /* GIMP kills a plug-in that asks for the tiles of a drawable which is gone. */
    if (!gimp_item_is_valid(self->drawable) || (self->mask != VKF_NONE && !gimp_item_is_valid(self->mask)))
      return vkf_fail(error, VKF_ERROR_FAILED, _("The image was closed during the render."));
    int y = area.y - top + strip.rect.y;
    strip.rect.height = MIN(rows - y % rows, area.height - strip.rect.y);
    GeglRectangle rectangle = {area.x - left, y, area.width, strip.rect.height};
    read_rectangle(self->drawable, &rectangle, self->format, pixels);
    if (self->mask != VKF_NONE)
      apply_mask(self, &rectangle, pixels);
    if (!sink(&strip, sink_data, error))
      return FALSE;
  }
  return TRUE;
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
  VkfRect own = {0, 0, gimp_drawable_get_width(self->drawable), gimp_drawable_get_height(self->drawable)};
  VkfRect bounds = target->bounds, *area = &self->area;
  gimp_drawable_get_offsets(self->drawable, &own.x, &own.y);
  if (!gimp_rectangle_intersect(own.x, own.y, own.width, own.height, bounds.x, bounds.y, bounds.width,
                                bounds.height, &area->x, &area->y, &area->width, &area->height))
    return vkf_fail(error, VKF_ERROR_INPUT, "%s",
                    target->masked ? _("The selection does not touch the drawable.")
                                   : _("The drawable lies outside the image."));
  VkfFormat format = vkf_format_for_own_colors(gimp_drawable_get_format(self->drawable));
  self->format = format.babl;
  self->source = (VkfSource){{area->width, area->height}, format.pixels, read_strips, self};
  return TRUE;
}

void vkf_drawable_source_clear(VkfDrawableSource *self) {
  if (self->temporary && gimp_item_is_valid(self->drawable))
    gimp_item_delete(self->drawable);
  if (self->in_scratch_image)
    gimp_image_delete(gimp_item_get_image(self->drawable));
}
