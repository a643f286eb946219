#include "io/picture-file.h"

void vkf_picture_file_clear(VkfPictureFile *self) {
  g_bytes_unref(self->profile);
  g_bytes_unref(self->pixels);
  g_free(self->scene_text);
  g_free(self->region);
  g_clear_pointer(&self->fields, g_array_unref);
  *self = (VkfPictureFile){0};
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
