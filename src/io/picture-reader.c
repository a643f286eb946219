#include "io/picture-reader.h"

#include "base/memory.h"
#include "io/load.h"

#include <errno.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <gexiv2/gexiv2.h>

enum { UPRIGHT = 1, LAST_ORIENTATION = 8 };

typedef struct {
  int orientation;
  VkfResolution resolution;
} Exif;

static double exif_ratio(GExiv2Metadata *metadata, const char *tag) {
  int above = 0, below = 0;
  gboolean found = gexiv2_metadata_try_get_exif_tag_rational(metadata, tag, &above, &below, NULL);
  return found && below > 0 ? (double)above / below : 0;
}

/* Damaged metadata is no reason to refuse the pixels. */
static Exif read_exif(const char *path) {
  enum { INCH = 2, CENTIMETER = 3 };
  gexiv2_initialize();
  gexiv2_log_set_level(GEXIV2_LOG_LEVEL_MUTE);
  g_autoptr(GObject) owner = G_OBJECT(gexiv2_metadata_new());
  GExiv2Metadata *metadata = GEXIV2_METADATA(owner);
  /* Exiv2 takes some relative names for web addresses. */
  g_autofree char *local = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(".", path, NULL);
  if (!gexiv2_metadata_open_path(metadata, local, NULL))
    return (Exif){UPRIGHT};
  long orientation = gexiv2_metadata_try_get_tag_long(metadata, "Exif.Image.Orientation", NULL);
  long unit = gexiv2_metadata_try_get_tag_long(metadata, "Exif.Image.ResolutionUnit", NULL);
  double to_inches = unit == CENTIMETER ? 2.54 : unit == INCH || unit == 0 ? 1 : 0;
  return (Exif){orientation > UPRIGHT && orientation <= LAST_ORIENTATION ? (int)orientation : UPRIGHT,
                {exif_ratio(metadata, "Exif.Image.XResolution") * to_inches,
                 exif_ratio(metadata, "Exif.Image.YResolution") * to_inches}};
}

static gboolean check_size(VkfSize size, GError **error) {
  return (double)size.width * size.height <= VKF_MAX_HELD_PIXELS ||
         vkf_fail(error, VKF_ERROR_INPUT,
                  _("the picture is %dx%d, and only an upright PNG may have more than %d pixels"), size.width,
                  size.height, VKF_MAX_HELD_PIXELS);
}

/* PNG */

static gboolean keep_strip(const VkfStrip *strip, void *data, G_GNUC_UNUSED GError **error) {
  const VkfRaster *raster = data;
  memcpy((guint8 *)raster->pixels + (size_t)strip->rect.y * raster->row_bytes, strip->pixels,
         (size_t)strip->rect.height * raster->row_bytes);
  return TRUE;
}

static gboolean open_png(VkfPicture *self, int orientation, GError **error) {
  if (!vkf_png_init(&self->png, self->file, error))
    return FALSE;
  VkfSource stored = self->source = self->png.source;
  self->profile = g_steal_pointer(&self->png.profile);
  self->has_other_primaries = self->png.has_other_primaries;
  self->resolution = self->png.resolution;
  if (orientation == UPRIGHT)
    return TRUE;
  size_t row_bytes = (size_t)stored.size.width * vkf_pixel_bytes(stored.pixels),
         rows = (size_t)stored.size.height;
  guint8 *pixels =
      check_size(stored.size, error) ? vkf_allocate(rows, row_bytes, _("the picture"), error) : NULL;
  if (!pixels)
    return FALSE;
  self->pixels = g_bytes_new_take(pixels, rows * row_bytes);
  self->raster = (VkfRaster){pixels, stored.size, row_bytes, stored.pixels, .orientation = orientation};
  self->source = vkf_raster_source(&self->raster);
  self->source.exponent = stored.exponent;
  return stored.read(stored.data, keep_strip, &self->raster, error);
}

/* The other formats */

static gboolean refuse(const GError *cause, GError **error) {
  if (g_error_matches(cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("this is not a PNG, a JPEG, a TIFF or another known kind of picture"));
  return vkf_fail(error, VKF_ERROR_INPUT,
                  _("the picture is damaged, or of a kind that cannot be read, such as a TIFF of floats: %s"),
                  cause->message);
}

typedef struct {
  VkfSize size;
  double decoded; /* pixels, which may come more than once */
} Loading;

/* A size of 0 stops the loader before it takes the memory. */
static void on_size(GdkPixbufLoader *loader, int width, int height, Loading *loading) {
  loading->size = (VkfSize){width, height};
  if (!check_size(loading->size, NULL))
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
  if (!check_size(loading.size, error))
    return FALSE;
  if (cause)
    return refuse(cause, error);
  return (!cut_short && gdk_pixbuf_loader_get_pixbuf(loader)) ||
         vkf_fail(error, VKF_ERROR_INPUT, _("the picture is cut short"));
}

static double number_option(GdkPixbuf *pixbuf, const char *key) {
  const char *text = gdk_pixbuf_get_option(pixbuf, key);
  return text ? g_ascii_strtod(text, NULL) : 0;
}

/* The pixels are RGB by now, so a gray or a CMYK profile no longer describes them. */
static GBytes *rgb_profile_of(GdkPixbuf *pixbuf) {
  enum { COLOR_SPACE_AT = 16, HEADER_BYTES = 128 };
  const char *text = gdk_pixbuf_get_option(pixbuf, "icc-profile");
  gsize size = 0;
  g_autofree guint8 *profile = text ? g_base64_decode(text, &size) : NULL;
  gboolean is_rgb = profile && size >= HEADER_BYTES && memcmp(profile + COLOR_SPACE_AT, "RGB ", 4) == 0;
  return is_rgb ? g_bytes_new_take(g_steal_pointer(&profile), size) : NULL;
}

/* libtiff multiplies colors by their alpha, and gdk-pixbuf hands them on as if it had not. */
static void divide_by_alpha(GdkPixbuf *pixbuf) {
  guint8 *row = gdk_pixbuf_get_pixels(pixbuf);
  size_t row_bytes = 4 * (size_t)gdk_pixbuf_get_width(pixbuf);
  for (int y = gdk_pixbuf_get_height(pixbuf); y > 0; y--, row += gdk_pixbuf_get_rowstride(pixbuf))
    for (guint8 *pixel = row; pixel < row + row_bytes; pixel += 4)
      for (int i = 0; pixel[3] > 0 && pixel[3] < 255 && i < 3; i++)
        pixel[i] = (guint8)MIN((pixel[i] * 255 + pixel[3] / 2) / pixel[3], 255);
}

static gboolean open_other(VkfPicture *self, GError **error) {
  g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
  if (!feed(loader, self->file, error))
    return FALSE;
  GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
  g_autofree char *format = gdk_pixbuf_format_get_name(gdk_pixbuf_loader_get_format(loader));
  if (g_str_equal(format, "tiff") && gdk_pixbuf_get_has_alpha(pixbuf))
    divide_by_alpha(pixbuf);
  self->pixels =
      g_bytes_new_with_free_func(gdk_pixbuf_read_pixels(pixbuf), gdk_pixbuf_get_byte_length(pixbuf),
                                 g_object_unref, g_object_ref(pixbuf));
  /* Not EXIF's, since a loader may have done part of the turning. */
  double orientation = number_option(pixbuf, "orientation");
  self->raster =
      (VkfRaster){g_bytes_get_data(self->pixels, NULL),
                  {gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf)},
                  (size_t)gdk_pixbuf_get_rowstride(pixbuf),
                  VKF_PIXELS_RGBA8,
                  !gdk_pixbuf_get_has_alpha(pixbuf),
                  orientation > UPRIGHT && orientation <= LAST_ORIENTATION ? (int)orientation : UPRIGHT};
  self->source = vkf_raster_source(&self->raster);
  self->profile = rgb_profile_of(pixbuf);
  self->resolution = (VkfResolution){number_option(pixbuf, "x-dpi"), number_option(pixbuf, "y-dpi")};
  return TRUE;
}

static gboolean is_usable(VkfResolution dpi) {
  return MIN(dpi.x, dpi.y) >= 1 && MAX(dpi.x, dpi.y) <= VKF_MAX_DPI;
}

gboolean vkf_picture_init(VkfPicture *self, const char *path, GError **error) {
  const int png_first_byte = 0x89;
  *self = (VkfPicture){.file = vkf_input_open(path, error)};
  if (!self->file)
    return FALSE;
  int first = ungetc(getc(self->file), self->file);
  if (first == EOF)
    return vkf_fail(error, VKF_ERROR_INPUT, "%s",
                    ferror(self->file) ? g_strerror(errno) : _("the file is empty"));
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return vkf_fail(error, VKF_ERROR_INPUT, _("the picture must be a file, not a pipe"));
  Exif exif = read_exif(path);
  if (!(first == png_first_byte ? open_png(self, exif.orientation, error) : open_other(self, error)))
    return FALSE;
  VkfResolution dpi = is_usable(self->resolution)  ? self->resolution
                      : is_usable(exif.resolution) ? exif.resolution
                                                   : (VkfResolution){0};
  self->resolution =
      vkf_orientation_transposes(self->raster.orientation) ? (VkfResolution){dpi.y, dpi.x} : dpi;
  return TRUE;
}

void vkf_picture_clear(VkfPicture *self) {
  if (self->file)
    (void)fclose(self->file);
  vkf_png_clear(&self->png);
  g_bytes_unref(self->pixels);
  g_bytes_unref(self->profile);
}
