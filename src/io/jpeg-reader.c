/* JPEG files. */
#include "base/memory.h"
#include "io/readers.h"

#include <jpeglib.h>
#include <setjmp.h>

#include <jerror.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2 };

typedef struct {
  VkfHeader header;
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  jmp_buf failed;
  gboolean has_one_scan, met_the_end;
} JpegDecoder;

static void decoder_clear(JpegDecoder *self) {
  jpeg_destroy_decompress(&self->jpeg);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JpegDecoder, decoder_clear)

static void leave(j_common_ptr jpeg) {
  longjmp(((JpegDecoder *)jpeg->client_data)->failed, 1);
}

/* libjpeg only warns where it makes up pixels. A single scan that lacks nothing but its end mark is whole. */
static void on_message(j_common_ptr jpeg, G_GNUC_UNUSED int level) {
  JpegDecoder *self = jpeg->client_data;
  int code = jpeg->err->msg_code;
  self->met_the_end |= code == JWRN_JPEG_EOF;
  if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
      code == JWRN_BOGUS_PROGRESSION || (code == JWRN_JPEG_EOF && !self->has_one_scan))
    leave(jpeg);
}

static gboolean fail_in_jpeg(JpegDecoder *self, GError **error) {
  if (self->errors.msg_code == JERR_OUT_OF_MEMORY)
    return vkf_fail_for_memory(error, _("the picture"));
  char reason[JMSG_LENGTH_MAX];
  self->errors.format_message((j_common_ptr)&self->jpeg, reason);
  return self->met_the_end ? vkf_fail_as_cut_short(error) : vkf_fail_as_damaged(error, reason);
}

static gboolean read_header(JpegDecoder *self, FILE *file, GError **error) {
  j_decompress_ptr jpeg = &self->jpeg;
  jpeg->err = jpeg_std_error(&self->errors);
  self->errors.error_exit = leave;
  self->errors.emit_message = on_message;
  jpeg->client_data = self;
  (void)fseek(file, 0, SEEK_SET);
  if (setjmp(self->failed))
    return fail_in_jpeg(self, error);
  jpeg_create_decompress(jpeg);
  jpeg_stdio_src(jpeg, file);
  jpeg_save_markers(jpeg, EXIF_MARKER, G_MAXUINT16);
  jpeg_save_markers(jpeg, PROFILE_MARKER, G_MAXUINT16);
  jpeg_read_header(jpeg, TRUE);
  self->header.size = (VkfSize){(int)jpeg->image_width, (int)jpeg->image_height};
  int count = jpeg->num_components;
  self->header.model = count == 1 ? VKF_MODEL_GRAY : count == 4 ? VKF_MODEL_CMYK : VKF_MODEL_RGB;
  self->header.pixels = VKF_PIXELS_RGBA8;
  jpeg->out_color_space = count == 4 ? JCS_CMYK : JCS_EXT_RGBA;
  /* Arithmetic coding does not notice that its data has run out. */
  self->has_one_scan = !jpeg_has_multiple_scans(jpeg) && !jpeg->arith_code;
  return !jpeg_has_multiple_scans(jpeg) || vkf_check_held_size(self->header.size, error);
}

/* Makes room for alpha, in place. Adobe's files store the lack of each ink. */
static void spread_inks(const JpegDecoder *self, guint8 *row) {
  guint8 inversion = self->jpeg.saw_Adobe_marker ? 255 : 0;
  for (size_t x = self->jpeg.image_width; x-- > 0;) {
    row[5 * x + 4] = 255;
    for (size_t i = 4; i-- > 0;)
      row[5 * x + i] = row[4 * x + i] ^ inversion;
  }
}

static gboolean read_rows(void *decoder, VkfRect rect, guint8 *pixels, size_t row_bytes, GError **error) {
  JpegDecoder *self = decoder;
  if (setjmp(self->failed))
    return fail_in_jpeg(self, error);
  if (self->jpeg.output_scanline == 0)
    jpeg_start_decompress(&self->jpeg);
  for (size_t y = 0; y < (size_t)rect.height; y++) {
    JSAMPROW row = pixels + y * row_bytes;
    jpeg_read_scanlines(&self->jpeg, &row, 1);
    if (self->jpeg.out_color_space == JCS_CMYK)
      spread_inks(self, row);
  }
  return TRUE;
}

static gboolean read_pixels(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfPictureFile *self = data;
  g_auto(JpegDecoder) decoder = {.header.read_rows = read_rows};
  return read_header(&decoder, self->file, error) &&
         vkf_picture_file_decode(self, &decoder.header, sink, sink_data, error);
}

static gboolean read_metadata(VkfPictureFile *self, JpegDecoder *decoder, GError **error) {
  enum { INCH = 1, CENTIMETER = 2 };
  j_decompress_ptr jpeg = &decoder->jpeg;
  if (setjmp(decoder->failed))
    return fail_in_jpeg(decoder, error);
  JOCTET *profile = NULL;
  guint length = 0;
  if (jpeg_read_icc_profile(jpeg, &profile, &length))
    self->profile = g_bytes_new_with_free_func(profile, length, free, profile);
  double to_inches = jpeg->density_unit == CENTIMETER ? 2.54 : jpeg->density_unit == INCH ? 1 : 0;
  vkf_picture_file_offer_resolution(self, jpeg->X_density * to_inches, jpeg->Y_density * to_inches);
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
    if (marker->marker == EXIF_MARKER)
      vkf_exif_apply(self, marker->data, marker->data_length);
  return TRUE;
}

gboolean vkf_jpeg_init(VkfPictureFile *self, FILE *file, GError **error) {
  *self = (VkfPictureFile){.file = file};
  g_auto(JpegDecoder) decoder = {0};
  if (!read_header(&decoder, file, error))
    return FALSE;
  vkf_picture_file_describe(self, &decoder.header, read_pixels);
  return read_metadata(self, &decoder, error);
}
