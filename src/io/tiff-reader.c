/* TIFF files. */
#include "base/memory.h"
#include "base/system.h"
#include "io/input.h"
#include "io/readers.h"
#include "io/tiff-samples.h"

#include <tiffio.h>

/* A block is a strip or a tile, of one plane or of all. A band is one row of blocks. */
typedef struct {
  VkfHeader header;
  TIFF *tiff;
  char *complaint; /* libtiff's first */
  VkfSize block;
  VkfTiffSamples samples;
  guint16 samples_a_pixel;
  int alpha_sample;
  gboolean is_planar;
  gboolean as_rgba; /* libtiff converts the colors, and makes each band one block */
  size_t block_bytes, block_row_bytes;
  guint8 *band;
  VkfTiffPixel *row;
} TiffDecoder;

static void decoder_clear(TiffDecoder *self) {
  g_clear_pointer(&self->tiff, TIFFCleanup);
  g_free(self->complaint);
  g_free(self->band);
  g_free(self->row);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TiffDecoder, decoder_clear)

G_GNUC_PRINTF(4, 0)
static int on_error(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                    const char *format, va_list arguments) {
  TiffDecoder *self = data;
  if (!self->complaint)
    self->complaint = g_strdup_vprintf(format, arguments);
  return 1;
}

/* libjpeg only warns where it makes up pixels. */
G_GNUC_PRINTF(4, 0)
static int on_warning(TIFF *tiff, void *data, const char *module, const char *format, va_list arguments) {
  return g_strcmp0(module, "JPEGLib") == 0 ? on_error(tiff, data, module, format, arguments) : 1;
}

static gboolean fail_in_tiff(const TiffDecoder *self, GError **error) {
  return self->complaint ? vkf_fail_as_damaged(error, self->complaint) : vkf_fail_as_cut_short(error);
}

static guint16 short_field(const TiffDecoder *self, guint32 tag) {
  guint16 value = 0;
  TIFFGetFieldDefaulted(self->tiff, tag, &value);
  return value;
}

static int long_field(const TiffDecoder *self, guint32 tag) {
  guint32 value = 0;
  TIFFGetFieldDefaulted(self->tiff, tag, &value);
  return (int)MIN(value, G_MAXINT);
}

static gboolean is_preview(const TiffDecoder *self) {
  return (long_field(self, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
}

static gboolean open_page(TiffDecoder *self, FILE *file, GError **error) {
  /* libtiff reads the descriptor, from where that stands. */
  (void)fseek(file, 0, SEEK_SET);
  (void)fflush(file);
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, self);
  TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, self);
  self->tiff = TIFFFdOpenExt(vkf_file_descriptor(file), "TIFF", "rm", options);
  TIFFOpenOptionsFree(options);
  if (!self->tiff)
    return fail_in_tiff(self, error);
  while (is_preview(self))
    if (!TIFFReadDirectory(self->tiff))
      return vkf_fail(error, VKF_ERROR_INPUT,
                      _("this TIFF shows only a preview; a camera's raw file must be developed first"));
  /* A field that libtiff rejects is no reason to refuse the pixels. */
  g_clear_pointer(&self->complaint, g_free);
  return TRUE;
}

/* An extra sample without a stated meaning is a saved selection or a spot color. Some programs state nothing
 * at all, and mean alpha. */
static void find_alpha(TiffDecoder *self) {
  guint16 count = 0, *kinds = NULL;
  if (!TIFFGetField(self->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) &&
      self->samples_a_pixel == self->samples.colors + 1)
    self->alpha_sample = self->samples.colors;
  for (int i = count; i-- > 0;)
    if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
      self->alpha_sample = self->samples_a_pixel - count + i;
      self->samples.is_premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
    }
  self->samples.has_alpha = self->alpha_sample >= self->samples.colors;
}

static gboolean find_palette(TiffDecoder *self) {
  VkfTiffSamples *samples = &self->samples;
  guint16 **palette = samples->palette;
  if (!TIFFGetField(self->tiff, TIFFTAG_COLORMAP, palette, palette + 1, palette + 2))
    return FALSE;
  /* Old programs wrote 8 bits here. */
  for (int i = 0; i < 1 << samples->bits; i++)
    if ((palette[0][i] | palette[1][i] | palette[2][i]) > 255)
      samples->palette_shift = 8;
  return TRUE;
}

/* FALSE for what is left to libtiff, such as subsampled YCbCr. */
static gboolean describe_samples(TiffDecoder *self) {
  VkfTiffSamples *samples = &self->samples;
  *samples = (VkfTiffSamples){.format = short_field(self, TIFFTAG_SAMPLEFORMAT),
                              .bits = short_field(self, TIFFTAG_BITSPERSAMPLE)};
  self->samples_a_pixel = short_field(self, TIFFTAG_SAMPLESPERPIXEL);
  self->is_planar = short_field(self, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  if (!TIFFGetField(self->tiff, TIFFTAG_PHOTOMETRIC, &samples->photometric))
    return FALSE;
  static const struct {
    int photometric, colors;
    VkfColorModel model;
  } kinds[] = {{PHOTOMETRIC_MINISWHITE, 1, VKF_MODEL_GRAY}, {PHOTOMETRIC_MINISBLACK, 1, VKF_MODEL_GRAY},
               {PHOTOMETRIC_PALETTE, 1, VKF_MODEL_RGB},     {PHOTOMETRIC_RGB, 3, VKF_MODEL_RGB},
               {PHOTOMETRIC_SEPARATED, 4, VKF_MODEL_CMYK},  {PHOTOMETRIC_CIELAB, 3, VKF_MODEL_LAB}};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (kinds[i].photometric == samples->photometric) {
      samples->colors = kinds[i].colors;
      self->header.model = kinds[i].model;
    }
  find_alpha(self);
  return samples->colors > 0 && samples->colors <= self->samples_a_pixel &&
         vkf_tiff_samples_are_known(samples) &&
         (self->header.model != VKF_MODEL_CMYK || short_field(self, TIFFTAG_INKSET) != INKSET_MULTIINK) &&
         (samples->photometric != PHOTOMETRIC_PALETTE || find_palette(self));
}

static gboolean leave_colors_to_libtiff(TiffDecoder *self, GError **error) {
  char reason[1024];
  if (!TIFFRGBAImageOK(self->tiff, reason))
    return vkf_fail_as_damaged(error, reason);
  self->samples =
      (VkfTiffSamples){.photometric = PHOTOMETRIC_RGB, .format = SAMPLEFORMAT_UINT, .bits = 8, .colors = 3};
  self->header.model = VKF_MODEL_RGB;
  self->samples_a_pixel = 4;
  self->is_planar = FALSE;
  self->as_rgba = TRUE;
  self->block.width = self->header.size.width;
  self->block_row_bytes = 4 * (size_t)self->header.size.width;
  return TRUE;
}

static int channels_of(const TiffDecoder *self) {
  return self->samples.colors + self->samples.has_alpha;
}

static size_t blocks_across(const TiffDecoder *self) {
  return (size_t)((self->header.size.width - 1) / self->block.width) + 1;
}

static size_t blocks_a_band(const TiffDecoder *self) {
  return blocks_across(self) * (size_t)(self->is_planar ? channels_of(self) : 1);
}

static int pixels_of(const TiffDecoder *self) {
  const VkfTiffSamples *samples = &self->samples;
  gboolean has_floats = samples->format == SAMPLEFORMAT_IEEEFP || samples->bits > 16;
  if (samples->bits <= 8 || samples->photometric == PHOTOMETRIC_PALETTE)
    return VKF_PIXELS_RGBA8;
  return has_floats && self->header.model != VKF_MODEL_CMYK ? VKF_PIXELS_SRGB_FLOAT : VKF_PIXELS_RGBA16;
}

static gboolean read_header(TiffDecoder *self, FILE *file, GError **error) {
  if (!open_page(self, file, error))
    return FALSE;
  self->header.size = (VkfSize){long_field(self, TIFFTAG_IMAGEWIDTH), long_field(self, TIFFTAG_IMAGELENGTH)};
  if (!vkf_size_check(self->header.size, error))
    return FALSE;
  gboolean is_tiled = TIFFIsTiled(self->tiff);
  self->block = (VkfSize){is_tiled ? long_field(self, TIFFTAG_TILEWIDTH) : self->header.size.width,
                          long_field(self, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP)};
  self->block.height = MIN(self->block.height, self->header.size.height);
  self->block_row_bytes = (size_t)(is_tiled ? TIFFTileRowSize(self->tiff) : TIFFScanlineSize(self->tiff));
  if (!describe_samples(self) && !leave_colors_to_libtiff(self, error))
    return FALSE;
  self->header.pixels = pixels_of(self);
  if (self->block.height == 0 || self->block.width == 0 || self->block_row_bytes == 0)
    return fail_in_tiff(self, error);
  double most_bytes = 32.0 * VKF_MAX_HELD_PIXELS;
  self->block_bytes = self->block_row_bytes * (size_t)self->block.height;
  return ((double)self->block_row_bytes * self->block.height * (double)blocks_a_band(self) <= most_bytes &&
          (double)self->header.size.width * self->block.height <= VKF_MAX_HELD_PIXELS) ||
         vkf_fail(error, VKF_ERROR_INPUT, _("the TIFF's strips or tiles are too large to be held in memory"));
}

static int sample_of(const TiffDecoder *self, int channel) {
  return channel < self->samples.colors ? channel : self->alpha_sample;
}

static gboolean read_rgba_band(TiffDecoder *self, int top, int rows, guint32 *band) {
  TIFFRGBAImage image;
  char reason[1024];
  if (!TIFFRGBAImageBegin(&image, self->tiff, TRUE, reason)) {
    TIFFErrorExtR(self->tiff, NULL, "%s", reason);
    return FALSE;
  }
  image.req_orientation = image.orientation;
  image.row_offset = top;
  gboolean ok = TIFFRGBAImageGet(&image, band, (guint32)self->header.size.width, (guint32)rows);
  TIFFRGBAImageEnd(&image);
  if (G_BYTE_ORDER == G_BIG_ENDIAN)
    TIFFSwabArrayOfLong(band, (tmsize_t)self->header.size.width * rows);
  return ok;
}

/* The blocks follow one another across the picture, and then plane by plane. */
static gboolean read_band(TiffDecoder *self, int top, guint8 *band) {
  TIFF *tiff = self->tiff;
  int rows = MIN(self->block.height, self->header.size.height - top);
  if (self->as_rgba)
    return read_rgba_band(self, top, rows, (void *)band) && !self->complaint;
  tmsize_t bytes = (tmsize_t)self->block_row_bytes * rows;
  for (size_t i = 0; i < blocks_a_band(self); i++, band += self->block_bytes) {
    guint32 left = (guint32)(i % blocks_across(self)) * (guint32)self->block.width;
    guint16 plane = (guint16)sample_of(self, (int)(i / blocks_across(self)));
    tmsize_t read =
        TIFFIsTiled(tiff)
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, (guint32)top, 0, plane), band, bytes)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (guint32)top, plane), band, bytes);
    if (read != bytes || self->complaint)
      return FALSE;
  }
  return TRUE;
}

static void unpack_row(const TiffDecoder *self, const guint8 *band, int y, VkfTiffPixel *pixels) {
  size_t across = blocks_across(self), width = (size_t)self->block.width;
  for (int channel = 0; channel < channels_of(self); channel++)
    for (size_t column = 0; column < across; column++) {
      size_t block = column + (self->is_planar ? (size_t)channel * across : 0);
      vkf_tiff_samples_unpack(
          &self->samples, band + block * self->block_bytes + (size_t)y * self->block_row_bytes,
          self->is_planar ? 0 : (size_t)sample_of(self, channel), self->is_planar ? 1 : self->samples_a_pixel,
          pixels + column * width, channel < self->samples.colors ? channel : VKF_TIFF_ALPHA,
          MIN(width, (size_t)self->header.size.width - column * width));
    }
}

static gboolean read_rows(void *decoder, VkfRect rect, guint8 *pixels, size_t row_bytes, GError **error) {
  TiffDecoder *self = decoder;
  if (rect.y == 0) {
    self->band = g_try_malloc0_n(blocks_a_band(self), self->block_bytes);
    self->row = g_try_new0(VkfTiffPixel, (size_t)rect.width);
  }
  if (!self->band || !self->row)
    return vkf_fail_for_memory(error, _("the picture"));
  for (int y = rect.y; y < rect.y + rect.height; y++, pixels += row_bytes) {
    if (y % self->block.height == 0 && !read_band(self, y, self->band))
      return fail_in_tiff(self, error);
    unpack_row(self, self->band, y % self->block.height, self->row);
    vkf_tiff_samples_pack(&self->samples, self->row, (size_t)rect.width,
                          2 * (int)vkf_pixel_bytes(self->header.pixels), pixels);
  }
  return TRUE;
}

static gboolean read_pixels(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfPictureFile *self = data;
  g_auto(TiffDecoder) decoder = {.header.read_rows = read_rows};
  return read_header(&decoder, self->file, error) &&
         vkf_picture_file_decode(self, &decoder.header, sink, sink_data, error);
}

static const char *text_field(const TiffDecoder *self, guint32 tag) {
  const char *text = NULL;
  TIFFGetField(self->tiff, tag, &text);
  return text;
}

static GBytes *bytes_field(const TiffDecoder *self, guint32 tag) {
  guint32 size = 0;
  const void *data = NULL;
  return TIFFGetField(self->tiff, tag, &size, &data) ? g_bytes_new(data, size) : NULL;
}

static void read_fields(VkfPictureFile *self, const TiffDecoder *decoder) {
  static const guint32 texts[] = {TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    const char *text = text_field(decoder, texts[i]);
    if (text)
      vkf_picture_file_add_field(self, texts[i], g_bytes_new(text, strlen(text) + 1));
  }
  static const guint32 packets[] = {TIFFTAG_XMLPACKET, TIFFTAG_RICHTIFFIPTC};
  for (size_t i = 0; i < G_N_ELEMENTS(packets); i++) {
    GBytes *packet = bytes_field(decoder, packets[i]);
    if (packet)
      vkf_picture_file_add_field(self, packets[i], packet);
  }
}

static void read_metadata(VkfPictureFile *self, const TiffDecoder *decoder) {
  self->profile = bytes_field(decoder, TIFFTAG_ICCPROFILE);
  vkf_picture_file_offer_orientation(self, short_field(decoder, TIFFTAG_ORIENTATION));
  guint16 unit = short_field(decoder, TIFFTAG_RESOLUTIONUNIT);
  double to_inches = unit == RESUNIT_CENTIMETER ? 2.54 : unit == RESUNIT_NONE ? 0 : 1;
  float x = 0, y = 0;
  if (TIFFGetField(decoder->tiff, TIFFTAG_XRESOLUTION, &x) &&
      TIFFGetField(decoder->tiff, TIFFTAG_YRESOLUTION, &y))
    vkf_picture_file_offer_resolution(self, x * to_inches, y * to_inches);
  const char *description = text_field(decoder, TIFFTAG_IMAGEDESCRIPTION);
  if (description && vkf_text_has_recipe(description)) {
    self->scene_text = g_strdup(description);
    self->region = g_strdup(text_field(decoder, TIFFTAG_PAGENAME));
  }
  read_fields(self, decoder);
}

/* Leaves the page that is read. Photoshop keeps its layers in a field. */
static gboolean find_layers(const TiffDecoder *self) {
  if (TIFFGetField(self->tiff, TIFFTAG_IMAGESOURCEDATA, &(guint32){0}, &(void *){NULL}))
    return TRUE;
  while (TIFFReadDirectory(self->tiff))
    if (!is_preview(self))
      return TRUE;
  return FALSE;
}

gboolean vkf_file_is_tiff(FILE *file) {
  static const char starts[][4] = {"II*", {'M', 'M', 0, '*'}, "II+", {'M', 'M', 0, '+'}};
  char start[4];
  gboolean was_read = fread(start, sizeof start, 1, file) == 1, is_tiff = FALSE;
  for (size_t i = 0; was_read && i < G_N_ELEMENTS(starts); i++)
    is_tiff |= memcmp(start, starts[i], sizeof start) == 0;
  (void)fseek(file, 0, SEEK_SET);
  return is_tiff;
}

gboolean vkf_tiff_init(VkfPictureFile *self, FILE *file, GError **error) {
  *self = (VkfPictureFile){.file = file, .extension = ".tif"};
  g_auto(TiffDecoder) decoder = {0};
  if (!read_header(&decoder, file, error))
    return FALSE;
  vkf_picture_file_describe(self, &decoder.header, read_pixels);
  read_metadata(self, &decoder);
  self->has_layers = find_layers(&decoder);
  return TRUE;
}
