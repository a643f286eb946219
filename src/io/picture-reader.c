#include "io/picture-reader.h"

#include "base/memory.h"
#include "io/input.h"
#include "io/readers.h"

#include <errno.h>

typedef struct {
  const VkfPicture *picture;
  VkfStripSink sink;
  void *sink_data;
  guint8 *converted; /* NULL if the strips serve as they are */
  gboolean sink_failed;
} StripRelay;

static gboolean pass_strip(const VkfStrip *stored, void *data, GError **error) {
  StripRelay *self = data;
  const VkfPictureFile *file = &self->picture->stored;
  VkfRect rect = stored->rect;
  int rows = vkf_source_rows(file->source.size);
  for (int y = 0; y < rect.height && !self->sink_failed; y += rows) {
    const guint8 *pixels = (const guint8 *)stored->pixels + (size_t)y * vkf_picture_file_row_bytes(file);
    VkfStrip strip = {{.x = 0, .y = rect.y + y, .width = rect.width, .height = MIN(rows, rect.height - y)},
                      self->converted ? self->converted : pixels};
    if (self->converted)
      vkf_conversion_apply(&self->picture->conversion, pixels, self->converted,
                           (size_t)rect.width * (size_t)strip.rect.height);
    self->sink_failed = !self->sink(&strip, self->sink_data, error);
  }
  return !self->sink_failed;
}

static size_t row_bytes_of(const VkfPicture *self) {
  return (size_t)self->stored.source.size.width * vkf_pixel_bytes(self->conversion.pixels);
}

static gboolean read_as_stored(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfPicture *self = data;
  const VkfSource *stored = &self->stored.source;
  g_autofree guint8 *converted = NULL;
  if (self->conversion.changes_pixels &&
      !(converted =
            vkf_allocate((size_t)vkf_source_rows(stored->size), row_bytes_of(self), _("the picture"), error)))
    return FALSE;
  StripRelay relay = {.picture = self, .sink = sink, .sink_data = sink_data, .converted = converted};
  return stored->read(stored->data, pass_strip, &relay, error) ||
         (!relay.sink_failed && vkf_blame_file(error, self->path));
}

static gboolean read_turned(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  VkfSource upright = vkf_raster_source(&((VkfPicture *)data)->raster);
  return upright.read(upright.data, sink, sink_data, error);
}

static void to_srgb(void *data, VkfLinear *colors, size_t count) {
  vkf_conversion_to_srgb(&((const VkfPicture *)data)->conversion, colors, count);
}

static gboolean keep_strip(const VkfStrip *strip, void *data, G_GNUC_UNUSED GError **error) {
  const VkfPicture *self = data;
  memcpy(self->pixels + (size_t)strip->rect.y * row_bytes_of(self), strip->pixels,
         (size_t)strip->rect.height * row_bytes_of(self));
  return TRUE;
}

static gboolean turn_upright(VkfPicture *self, GError **error) {
  VkfSize size = self->source.size;
  if (!vkf_check_held_size(size, error) ||
      !(self->pixels = vkf_allocate((size_t)size.height, row_bytes_of(self), _("the picture"), error)))
    return vkf_blame_file(error, self->path);
  self->raster = (VkfRaster){.pixels = self->pixels,
                             .size = size,
                             .row_bytes = row_bytes_of(self),
                             .format = self->source.pixels,
                             .orientation = self->stored.orientation};
  self->source.size = vkf_raster_source(&self->raster).size;
  self->source.read = read_turned;
  if (vkf_orientation_transposes(self->stored.orientation))
    self->resolution = (VkfResolution){self->resolution.y, self->resolution.x};
  return read_as_stored(self, keep_strip, self, error);
}

static gboolean open_file(VkfPicture *self, GError **error) {
  const int jpeg_first_byte = 0xff;
  self->file = vkf_input_open(self->path, error);
  if (!self->file || !vkf_input_make_seekable(&self->file, error))
    return FALSE;
  FILE *file = self->file;
  int first = ungetc(getc(file), file);
  if (first == EOF)
    return vkf_fail(error, VKF_ERROR_INPUT, "%s", ferror(file) ? g_strerror(errno) : _("the file is empty"));
  return first == VKF_PNG_FIRST_BYTE ? vkf_png_init(&self->stored, file, error)
         : first == jpeg_first_byte  ? vkf_jpeg_init(&self->stored, file, error)
         : vkf_file_is_tiff(file)    ? vkf_tiff_init(&self->stored, file, error)
         : vkf_file_is_pnm(file)     ? vkf_pnm_init(&self->stored, file, error)
                                     : vkf_pixbuf_init(&self->stored, file, error);
}

gboolean vkf_picture_init(VkfPicture *self, const char *path, GError **error) {
  *self = (VkfPicture){.path = g_strdup(path)};
  if (!open_file(self, error) || !vkf_conversion_init(&self->conversion, &self->stored, error))
    return vkf_blame_file(error, path);
  if (self->conversion.ignores_profile) {
    g_autofree char *name = g_filename_display_name(path);
    g_message(_("%s: the color profile is left out, since it is damaged or for another kind of picture"),
              name);
  }
  self->resolution = self->stored.resolution;
  self->source = (VkfSource){.size = self->stored.source.size,
                             .pixels = self->conversion.pixels,
                             .read = read_as_stored,
                             .data = self,
                             .to_srgb = to_srgb};
  return self->stored.orientation <= 1 || turn_upright(self, error);
}

void vkf_picture_clear(VkfPicture *self) {
  if (self->file)
    (void)fclose(self->file);
  vkf_conversion_clear(&self->conversion);
  vkf_picture_file_clear(&self->stored);
  g_free(self->pixels);
  g_free(self->path);
}
