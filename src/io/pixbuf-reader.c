/* The formats that gdk-pixbuf reads. */
#include "io/readers.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <gio/gio.h>

/* The ICC profiles of BMP, GIF and WebP files, which gdk-pixbuf's loaders pass over */

/* Where things are, from the start of the file. */
enum {
  BMP_HEADER_SIZE = 14,
  BMP_SPACE = 70,
  BMP_PROFILE_OFFSET = 126,
  BMP_PROFILE_SIZE = 130,
  BMP_END = 138
};
enum { GIF_FLAGS = 10, GIF_BLOCKS = 13 };
enum { WEBP_KIND = 8, WEBP_SECOND_CHUNK = 30 };

static guint32 number_at(const guint8 *bytes) {
  guint32 number = 0;
  memcpy(&number, bytes, sizeof number);
  return GUINT32_FROM_LE(number);
}

static gboolean starts_with(const guint8 *bytes, const char *text) {
  return memcmp(bytes, text, strlen(text)) == 0;
}

/* Takes no more memory than the file has bytes, whatever it claims. */
static GBytes *read_part(FILE *file, guint64 offset, guint32 size) {
  GByteArray *part = g_byte_array_sized_new(1); /* Little CMS takes no NULL */
  guint8 piece[4096];
  if (offset <= G_MAXINT && fseek(file, (int)offset, SEEK_SET) == 0)
    for (size_t length = 0; (length = fread(piece, 1, MIN(sizeof piece, size - part->len), file)) > 0;)
      g_byte_array_append(part, piece, (guint)length);
  return g_byte_array_free_to_bytes(part);
}

static void skip_gif_colors(FILE *file, int flags) {
  if (flags & 0x80)
    (void)fseek(file, 6 << (flags & 7), SEEK_CUR);
}

/* Reads a run of sub-blocks. Returns what follows the first, if that names a profile. */
static GBytes *read_gif_data(FILE *file, gboolean is_of_application) {
  static const char name[] = "ICCRGBG1012";
  GByteArray *profile = NULL;
  guint8 block[G_MAXUINT8];
  for (int size = 0; (size = getc(file)) > 0 && fread(block, (size_t)size, 1, file) == 1;) {
    if (profile)
      g_byte_array_append(profile, block, (guint)size);
    else if (is_of_application && size == sizeof name - 1 && starts_with(block, name))
      profile = g_byte_array_sized_new(1);
    is_of_application = FALSE;
  }
  return profile ? g_byte_array_free_to_bytes(profile) : NULL;
}

static GBytes *read_gif_profile(FILE *file, int flags) {
  enum { EXTENSION = '!', IMAGE = ',', APPLICATION = 0xff, IMAGE_PLACE_BYTES = 8 };
  (void)fseek(file, GIF_BLOCKS, SEEK_SET);
  skip_gif_colors(file, flags);
  GBytes *profile = NULL;
  for (int kind = 0; !profile && ((kind = getc(file)) == EXTENSION || kind == IMAGE);) {
    if (kind == IMAGE) {
      (void)fseek(file, IMAGE_PLACE_BYTES, SEEK_CUR);
      skip_gif_colors(file, getc(file));
    }
    int label = getc(file); /* or an image's code size */
    profile = read_gif_data(file, kind == EXTENSION && label == APPLICATION);
  }
  return profile;
}

/* One that is cut short stays so, and is later found damaged. */
static gboolean read_embedded_profile(VkfPictureFile *self, GError **error) {
  guint8 head[BMP_END] = {0};
  if (fseek(self->file, 0, SEEK_SET) != 0 || fread(head, 1, sizeof head, self->file) == 0)
    return vkf_fail_as_changed(error);
  /* Only a BMP's fifth version has profiles. The names of its color spaces are stored backward. */
  gboolean is_bmp = starts_with(head, "BM") && number_at(head + BMP_HEADER_SIZE) >= BMP_END - BMP_HEADER_SIZE;
  if (is_bmp && starts_with(head + BMP_SPACE, "KNIL"))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("the picture's color profile is in another file; save it with the profile embedded"));
  if (is_bmp && starts_with(head + BMP_SPACE, "DEBM"))
    self->profile = read_part(self->file, BMP_HEADER_SIZE + (guint64)number_at(head + BMP_PROFILE_OFFSET),
                              number_at(head + BMP_PROFILE_SIZE));
  else if (starts_with(head, "GIF8"))
    self->profile = read_gif_profile(self->file, head[GIF_FLAGS]);
  else if (starts_with(head + WEBP_KIND, "WEBPVP8X") && starts_with(head + WEBP_SECOND_CHUNK, "ICCP"))
    self->profile = read_part(self->file, WEBP_SECOND_CHUNK + 8, number_at(head + WEBP_SECOND_CHUNK + 4));
  return TRUE;
}

/* The pixels */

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
    return read_embedded_profile(self, error);
  gsize size = 0;
  guint8 *decoded = g_base64_decode(profile, &size);
  self->profile = g_bytes_new_take(decoded, size);
  return TRUE;
}
