#include "base/memory.h"
#include "io/readers.h"

void vkf_picture_file_clear(VkfPictureFile *self) {
  g_bytes_unref(self->profile);
  g_bytes_unref(self->pixels);
  g_free(self->scene_text);
  g_free(self->region);
  g_clear_pointer(&self->fields, g_array_unref);
  *self = (VkfPictureFile){0};
}

void vkf_picture_file_describe(VkfPictureFile *self, const VkfHeader *header, VkfSourceRead read) {
  self->model = header->model;
  self->source = (VkfSource){.size = header->size, .pixels = header->pixels, .read = read, .data = self};
}

gboolean vkf_picture_file_decode(const VkfPictureFile *self, VkfHeader *header, VkfStripSink sink,
                                 void *sink_data, GError **error) {
  VkfSize size = self->source.size;
  if (!vkf_same_size(header->size, size) || header->model != self->model ||
      header->pixels != self->source.pixels)
    return vkf_fail_as_changed(error);
  if (header->is_interlaced && !vkf_check_held_size(size, error))
    return FALSE;
  int rows = header->is_interlaced ? size.height : vkf_source_rows(size);
  size_t row_bytes = vkf_picture_file_row_bytes(self);
  g_autofree guint8 *pixels = vkf_allocate((size_t)rows, row_bytes, _("the picture"), error);
  for (int y = 0; pixels && y < size.height; y += rows) {
    VkfStrip strip = {{.y = y, .width = size.width, .height = MIN(rows, size.height - y)}, pixels};
    if (!header->read_rows(header, strip.rect, pixels, row_bytes, error) || !sink(&strip, sink_data, error))
      return FALSE;
  }
  return pixels != NULL;
}

static void clear_field(void *field) {
  g_bytes_unref(((VkfField *)field)->content);
}

void vkf_picture_file_add_field(VkfPictureFile *self, guint32 tag, GBytes *content) {
  if (!self->fields) {
    self->fields = g_array_new(FALSE, FALSE, sizeof(VkfField));
    g_array_set_clear_func(self->fields, clear_field);
  }
  g_array_append_vals(self->fields, &(VkfField){tag, content}, 1);
}

void vkf_picture_file_offer_resolution(VkfPictureFile *self, double x, double y) {
  if (self->resolution.x == 0 && x >= 1 && y >= 1 && x <= VKF_MAX_DPI && y <= VKF_MAX_DPI)
    self->resolution = (VkfResolution){x, y};
}

void vkf_picture_file_offer_orientation(VkfPictureFile *self, double orientation) {
  if (self->orientation == 0 && orientation >= 1 && orientation <= 8)
    self->orientation = (int)orientation;
}

gboolean vkf_check_held_size(VkfSize size, GError **error) {
  return (double)size.width * size.height <= VKF_MAX_HELD_PIXELS ||
         vkf_fail(error, VKF_ERROR_INPUT,
                  _("the picture is %dx%d, and one that cannot be read in strips may have at most %d pixels"),
                  size.width, size.height, VKF_MAX_HELD_PIXELS);
}

gboolean vkf_fail_as_cut_short(GError **error) {
  return vkf_fail(error, VKF_ERROR_INPUT, _("the picture is cut short"));
}

gboolean vkf_fail_as_damaged(GError **error, const char *reason) {
  g_autofree char *shown = g_utf8_make_valid(reason, -1);
  return vkf_fail(error, VKF_ERROR_INPUT, _("the picture is damaged, or of a kind that cannot be read: %s"),
                  shown);
}

gboolean vkf_fail_as_changed(GError **error) {
  return vkf_fail(error, VKF_ERROR_INPUT, _("the picture changed while it was being read"));
}
