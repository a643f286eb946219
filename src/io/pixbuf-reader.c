#include "io/pixbuf-reader.h"

#include "io/embedded-profile.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

typedef struct {
  VkfSize size;
  double decoded; /* pixels, which may come more than once */
} Loading;

/* A size of 0 stops the loader before it takes the memory. */
static void on_size(GdkPixbufLoader *loader, int width, int height, Loading *loading) {
  loading->size = (VkfSize){width, height};
  if (!vkf_check_held_size(loading->size, NULL))
    gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static void on_decoded(Loading *loading, G_GNUC_UNUSED int x, G_GNUC_UNUSED int y, int width, int height) {
  loading->decoded += (double)width * height;
}

static gboolean feed(GdkPixbufLoader *loader, FILE *file, GError **error) {
  Loading loading = {0};
  g_object_connect(loader, "signal::size-prepared", on_size, &loading, "swapped-signal::area-updated",
                   on_decoded, &loading, NULL);
  g_autoptr(GError) cause = NULL;
  guint8 piece[1 << 16];
  for (size_t length = 0; !cause && (length = fread(piece, 1, sizeof piece, file)) > 0;)
    gdk_pixbuf_loader_write(loader, piece, length, &cause);
  /* Closing would fill in the rest with gray or black, without a word. */
  gboolean cut_short =
      loading.decoded > 0 && loading.decoded < (double)loading.size.width * loading.size.height;
  gdk_pixbuf_loader_close(loader, cause ? NULL : &cause);
  if (!vkf_check_held_size(loading.size, error))
    return FALSE;
  if (g_error_matches(cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("this is not a PNG, a JPEG, a TIFF or another known kind of picture"));
  if (cause)
    return vkf_fail_as_damaged(error, cause->message);
  return (!cut_short && gdk_pixbuf_loader_get_pixbuf(loader)) || vkf_fail_as_cut_short(error);
}

static double number_option(GdkPixbuf *pixbuf, const char *key) {
  const char *text = gdk_pixbuf_get_option(pixbuf, key);
  return text ? g_ascii_strtod(text, NULL) : 0;
}

gboolean vkf_pixbuf_init(VkfPictureFile *self, FILE *file, GError **error) {
  *self = (VkfPictureFile){.file = file};
  g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
  if (!feed(loader, file, error))
    return FALSE;
  GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
  self->pixels =
      g_bytes_new_with_free_func(gdk_pixbuf_read_pixels(pixbuf), gdk_pixbuf_get_byte_length(pixbuf),
                                 g_object_unref, g_object_ref(pixbuf));
  self->raster = (VkfRaster){.pixels = g_bytes_get_data(self->pixels, NULL),
                             .size = {gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf)},
                             .row_bytes = (size_t)gdk_pixbuf_get_rowstride(pixbuf),
                             .format = VKF_PIXELS_RGBA8,
                             .opaque = !gdk_pixbuf_get_has_alpha(pixbuf)};
  self->source = vkf_raster_source(&self->raster);
  vkf_picture_file_offer_orientation(self, number_option(pixbuf, "orientation"));
  vkf_picture_file_offer_resolution(self, number_option(pixbuf, "x-dpi"), number_option(pixbuf, "y-dpi"));
  const char *profile = gdk_pixbuf_get_option(pixbuf, "icc-profile");
  if (!profile)
    return vkf_read_embedded_profile(self, error);
  gsize size = 0;
  guint8 *decoded = g_base64_decode(profile, &size);
  self->profile = g_bytes_new_take(decoded, size);
  return TRUE;
}
