#include "io/image-writer.h"

#include "base/memory.h"
#include "base/system.h"
#include "io/output.h"
#include "io/path.h"
#include "io/picture-file.h"
#include "io/png-shared.h"
#include "io/profile.h"

#include <errno.h>
#include <jpeglib.h>
#include <math.h>
#include <tiffio.h>

struct VkfImageWriter {
  VkfImageSpec spec;
  VkfOutput *output;
  png_structp png;
  png_infop png_info;
  TIFF *tiff;
  struct jpeg_compress_struct jpeg;
  struct jpeg_error_mgr jpeg_errors;
  jmp_buf jpeg_failed;
  guint32 rows_written;
  guint8 *row;
};

static size_t channel_bytes(const VkfImageWriter *self) {
  return vkf_pixel_bytes(self->spec.pixels) / 4;
}

static size_t row_bytes(const VkfImageWriter *self) {
  return (size_t)self->spec.size.width * vkf_pixel_bytes(self->spec.pixels);
}

/* PNG */

static void png_put_fields(VkfImageWriter *self) {
  for (guint i = 0; self->spec.fields && i < self->spec.fields->len; i++) {
    const VkfField *field = &g_array_index(self->spec.fields, VkfField, i);
    png_byte kind[4];
    png_save_uint_32(kind, field->tag);
    png_write_chunk(self->png, kind, g_bytes_get_data(field->content, NULL),
                    g_bytes_get_size(field->content));
  }
}

static gboolean png_begin(VkfImageWriter *self, const char *scene_text) {
  self->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, vkf_png_jump, vkf_png_ignore);
  self->png_info = png_create_info_struct(self->png);
  if (!self->png_info || setjmp(png_jmpbuf(self->png)))
    return FALSE;
  png_init_io(self->png, self->output->file);
  png_set_IHDR(self->png, self->png_info, (guint32)self->spec.size.width, (guint32)self->spec.size.height,
               8 * (int)channel_bytes(self), PNG_COLOR_TYPE_RGB_ALPHA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  GBytes *profile = self->spec.profile;
  /* Or libpng would refuse to write some profiles that it reads, such as the most common one of sRGB. */
  png_set_benign_errors(self->png, TRUE);
  if (profile)
    png_set_iCCP(self->png, self->png_info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                 g_bytes_get_data(profile, NULL), (guint32)g_bytes_get_size(profile));
  else
    png_set_sRGB(self->png, self->png_info, PNG_sRGB_INTENT_PERCEPTUAL);
  const double meters_an_inch = 0.0254;
  VkfResolution dpi = self->spec.resolution;
  if (dpi.x > 0)
    png_set_pHYs(self->png, self->png_info, (guint32)lround(dpi.x / meters_an_inch),
                 (guint32)lround(dpi.y / meters_an_inch), PNG_RESOLUTION_METER);
  /* libpng's defaults would take several times as long as most renders. */
  png_set_filter(self->png, 0, PNG_FILTER_SUB);
  png_set_compression_level(self->png, 2);
  png_text texts[] = {{PNG_TEXT_COMPRESSION_NONE, "Comment", *self->spec.note ? self->spec.note : NULL},
                      {PNG_ITXT_COMPRESSION_NONE, VKF_PNG_KEYWORD, (char *)scene_text},
                      {PNG_ITXT_COMPRESSION_NONE, VKF_PNG_REGION_KEYWORD, (char *)self->spec.region}};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    png_set_text(self->png, self->png_info, &texts[i], texts[i].text ? 1 : 0);
  png_write_info(self->png, self->png_info);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap(self->png);
  png_put_fields(self);
  return TRUE;
}

static gboolean png_row(VkfImageWriter *self, const guint8 *row) {
  if (setjmp(png_jmpbuf(self->png)))
    return FALSE;
  png_write_row(self->png, row);
  if (self->rows_written + 1 == (guint32)self->spec.size.height)
    png_write_end(self->png, NULL);
  return TRUE;
}

/* PPM and JPEG, which have no alpha: the picture is shown over black. */

static gboolean ppm_begin(VkfImageWriter *self, G_GNUC_UNUSED const char *scene_text) {
  g_autofree char *comment = *self->spec.note ? g_strdup_printf("# %s\n", self->spec.note) : g_strdup("");
  return fprintf(self->output->file, "P6\n%s%d %d\n255\n", comment, self->spec.size.width,
                 self->spec.size.height) > 0;
}

static guint8 *over_black(VkfImageWriter *self, const guint8 *row) {
  vkf_pixels_over_black(self->row, row, (size_t)self->spec.size.width);
  return self->row;
}

static gboolean ppm_row(VkfImageWriter *self, const guint8 *row) {
  size_t width = (size_t)self->spec.size.width;
  return fwrite(over_black(self, row), 3, width, self->output->file) == width;
}

static void leave_jpeg(j_common_ptr jpeg) {
  longjmp(((VkfImageWriter *)jpeg->client_data)->jpeg_failed, 1);
}

static gboolean jpeg_begin(VkfImageWriter *self, G_GNUC_UNUSED const char *scene_text) {
  const int dots_an_inch = 1;
  const VkfImageSpec *spec = &self->spec;
  j_compress_ptr jpeg = &self->jpeg;
  jpeg->err = jpeg_std_error(&self->jpeg_errors);
  jpeg->err->error_exit = leave_jpeg;
  jpeg->client_data = self;
  if (setjmp(self->jpeg_failed))
    return FALSE;
  jpeg_create_compress(jpeg);
  jpeg_stdio_dest(jpeg, self->output->file);
  jpeg->image_width = (JDIMENSION)spec->size.width;
  jpeg->image_height = (JDIMENSION)spec->size.height;
  jpeg->input_components = 3;
  jpeg->in_color_space = JCS_RGB;
  jpeg_set_defaults(jpeg);
  jpeg_set_quality(jpeg, spec->quality ? spec->quality : VKF_USUAL_QUALITY, TRUE);
  /* Color at half the resolution would smear filaments and the sides of triangles. */
  jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
  if (spec->resolution.x > 0) {
    jpeg->density_unit = dots_an_inch;
    jpeg->X_density = (UINT16)lround(spec->resolution.x);
    jpeg->Y_density = (UINT16)lround(spec->resolution.y);
  }
  jpeg_start_compress(jpeg, TRUE);
  if (*spec->note)
    jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)spec->note, (guint)strlen(spec->note));
  if (spec->profile)
    jpeg_write_icc_profile(jpeg, g_bytes_get_data(spec->profile, NULL),
                           (guint)g_bytes_get_size(spec->profile));
  return TRUE;
}

static gboolean jpeg_row(VkfImageWriter *self, const guint8 *row) {
  if (setjmp(self->jpeg_failed))
    return FALSE;
  jpeg_write_scanlines(&self->jpeg, &(JSAMPROW){over_black(self, row)}, 1);
  if (self->rows_written + 1 == (guint32)self->spec.size.height)
    jpeg_finish_compress(&self->jpeg);
  return TRUE;
}

/* TIFF */

static int ignore_tiff_message(G_GNUC_UNUSED TIFF *tiff, G_GNUC_UNUSED void *data,
                               G_GNUC_UNUSED const char *module, G_GNUC_UNUSED const char *format,
                               G_GNUC_UNUSED va_list arguments) {
  return 1;
}

/* Without a profile, GIMP takes even floats for sRGB. */
static gboolean tiff_set_profile(const VkfImageWriter *self) {
  g_autoptr(GBytes) profile = self->spec.profile
                                  ? g_bytes_ref(self->spec.profile)
                                  : vkf_profile_new_srgb(self->spec.pixels == VKF_PIXELS_LINEAR_FLOAT);
  return profile && TIFFSetField(self->tiff, TIFFTAG_ICCPROFILE, (guint32)g_bytes_get_size(profile),
                                 g_bytes_get_data(profile, NULL));
}

static gboolean tiff_set_resolution(TIFF *tiff, VkfResolution dpi) {
  const double usual = 300; /* as for a new image in GIMP */
  return TIFFSetField(tiff, TIFFTAG_XRESOLUTION, dpi.x > 0 ? dpi.x : usual) &&
         TIFFSetField(tiff, TIFFTAG_YRESOLUTION, dpi.y > 0 ? dpi.y : usual) &&
         TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
}

static gboolean tiff_set_fields(const VkfImageWriter *self) {
  gboolean ok = !self->spec.region || TIFFSetField(self->tiff, TIFFTAG_PAGENAME, self->spec.region);
  for (guint i = 0; ok && self->spec.fields && i < self->spec.fields->len; i++) {
    const VkfField *field = &g_array_index(self->spec.fields, VkfField, i);
    size_t size = 0;
    const void *content = g_bytes_get_data(field->content, &size);
    ok = TIFFFieldPassCount(TIFFFieldWithTag(self->tiff, field->tag))
             ? TIFFSetField(self->tiff, field->tag, (guint32)size, content)
             : TIFFSetField(self->tiff, field->tag, content);
  }
  return ok;
}

static gboolean tiff_begin(VkfImageWriter *self, const char *scene_text) {
  gboolean big = row_bytes(self) * (size_t)self->spec.size.height > G_MAXINT32;
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, ignore_tiff_message, NULL);
  TIFF *tiff = self->tiff =
      TIFFFdOpenExt(vkf_file_descriptor(self->output->file), self->output->path, big ? "w8" : "w", options);
  TIFFOpenOptionsFree(options);
  const guint16 alpha = EXTRASAMPLE_UNASSALPHA;
  gboolean floats = channel_bytes(self) == sizeof(float);
  return tiff && TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, self->spec.size.width) &&
         TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, self->spec.size.height) &&
         TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 4) &&
         TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha) && tiff_set_fields(self) &&
         TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)channel_bytes(self)) &&
         TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT) &&
         TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB) &&
         TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
         TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0)) &&
         tiff_set_resolution(tiff, self->spec.resolution) && tiff_set_profile(self) &&
         (!scene_text || TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, scene_text)) &&
         (!*self->spec.note || TIFFSetField(tiff, TIFFTAG_DOCUMENTNAME, self->spec.note));
}

static gboolean tiff_row(VkfImageWriter *self, const guint8 *row) {
  memcpy(self->row, row, row_bytes(self));
  return TIFFWriteScanline(self->tiff, self->row, self->rows_written, 0) == 1 &&
         (self->rows_written + 1 < (guint32)self->spec.size.height || TIFFFlush(self->tiff));
}

/* NumPy */

static gboolean counts_begin(VkfImageWriter *self, G_GNUC_UNUSED const char *scene_text) {
  enum { PREAMBLE = 10, HEADER = 128 - PREAMBLE };
  g_autofree char *header = g_strdup_printf(
      "{'descr': '<u4', 'fortran_order': False, 'shape': (%d, %d), }%s%s", self->spec.size.height,
      self->spec.size.width, *self->spec.note ? " # " : "", self->spec.note);
  return fprintf(self->output->file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER, 0, HEADER - 1, header) > 0;
}

static gboolean counts_row(VkfImageWriter *self, const guint8 *row) {
  guint32 *little = (void *)self->row;
  size_t width = (size_t)self->spec.size.width;
  for (size_t x = 0; x < width; x++)
    little[x] = GUINT32_TO_LE(((const guint32 *)(const void *)row)[x]);
  return fwrite(little, sizeof *little, width, self->output->file) == width;
}

const VkfImageFormat vkf_counts_format = {
    .header_ending = "\n", .pixel_bytes = 4, .begin = counts_begin, .row = counts_row};

static const VkfImageFormat formats[] = {
    {.extension = ".png",
     .usual_depth = 8,
     .deepest = 16,
     .holds_profile = TRUE,
     .ending = "IEND\xae\x42\x60\x82",
     .begin = png_begin,
     .row = png_row},
    {.extension = ".jpg",
     .long_extension = ".jpeg",
     .usual_depth = 8,
     .deepest = 8,
     .longest_side = JPEG_MAX_DIMENSION,
     .holds_profile = TRUE,
     .is_lossy = TRUE,
     .ending = "\xff\xd9",
     .begin = jpeg_begin,
     .row = jpeg_row},
    {.extension = ".ppm",
     .usual_depth = 8,
     .deepest = 8,
     .header_ending = "\n255\n",
     .pixel_bytes = 3,
     .begin = ppm_begin,
     .row = ppm_row},
    {.extension = ".tif",
     .long_extension = ".tiff",
     .usual_depth = 32,
     .deepest = 32,
     .holds_profile = TRUE,
     .begin = tiff_begin,
     .row = tiff_row},
};

/* The first is that of a plain "-". */
static const VkfImageFormat *format_of(const char *path, const char *others, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (const VkfImageFormat *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
    if (g_str_equal(path, VKF_STREAM) || vkf_path_has_extension(path, format->extension) ||
        (format->long_extension && vkf_path_has_extension(path, format->long_extension)))
      return format;
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", format->extension);
  }
  g_autofree char *name = g_filename_display_name(path);
  vkf_fail(error, VKF_ERROR_INPUT, _("%s: the picture's name must end in one of %s"), name,
           g_string_append(known, others)->str);
  return NULL;
}

gboolean vkf_image_spec_choose(VkfImageSpec *spec, int depth, int input_depth, const char *others,
                               GError **error) {
  const VkfImageFormat *format = spec->format = format_of(spec->path, others, error);
  if (!format)
    return FALSE;
  depth = depth ? depth : input_depth ? MIN(input_depth, format->deepest) : format->usual_depth;
  if ((depth != 8 && depth != 16 && depth != 32) || depth > format->deepest)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("depth %d: JPEG and PPM hold 8 bits, PNG 8 or 16, and TIFF 8, 16 or 32"), depth);
  if (format->longest_side && MAX(spec->size.width, spec->size.height) > format->longest_side)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a side of a %s picture may have at most %d pixels"),
                    format->extension, format->longest_side);
  int floats = spec->is_data || spec->profile ? VKF_PIXELS_SRGB_FLOAT : VKF_PIXELS_LINEAR_FLOAT;
  spec->pixels = depth == 32 ? floats : depth == 16 ? VKF_PIXELS_RGBA16 : VKF_PIXELS_RGBA8;
  return TRUE;
}

VkfImageWriter *vkf_image_writer_new(const VkfImageSpec *spec, GError **error) {
  g_autoptr(VkfImageWriter) self = g_new0(VkfImageWriter, 1);
  self->spec = *spec;
  self->row = VKF_ALLOCATE(guint8, row_bytes(self), _("the picture"), error);
  self->output = self->row ? vkf_output_new(spec->path, error) : NULL;
  return self->output ? g_steal_pointer(&self) : NULL;
}

gboolean vkf_image_writer_begin(VkfImageWriter *self, const char *scene_text, GError **error) {
  errno = 0;
  return self->spec.format->begin(self, scene_text) || vkf_output_fail(self->output, error);
}

gboolean vkf_image_writer_add(const VkfStrip *strip, void *writer, GError **error) {
  VkfImageWriter *self = writer;
  errno = 0;
  for (size_t y = 0; y < (size_t)strip->rect.height; y++, self->rows_written++)
    if (!self->spec.format->row(self, (const guint8 *)strip->pixels + y * row_bytes(self)))
      return vkf_output_fail(self->output, error);
  return TRUE;
}

gboolean vkf_image_writer_finish(VkfImageWriter *self, GError **error) {
  g_clear_pointer(&self->tiff, TIFFCleanup);
  return vkf_output_finish(self->output, error);
}

void vkf_image_writer_free(VkfImageWriter *self) {
  if (!self)
    return;
  png_destroy_write_struct(&self->png, &self->png_info);
  jpeg_destroy_compress(&self->jpeg);
  g_clear_pointer(&self->tiff, TIFFCleanup);
  vkf_output_free(self->output);
  g_free(self->row);
  g_free(self);
}
