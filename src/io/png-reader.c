#include "io/png-reader.h"

#include "base/memory.h"
#include "io/png-quiet.h"
#include "io/scene-file.h"

#include <math.h>

typedef struct {
  png_structp png;
  png_infop info;
  int passes;
  gboolean lacks_memory;
} Decoder;

static void decoder_clear(Decoder *self) {
  png_destroy_read_struct(&self->png, &self->info, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decoder, decoder_clear)

/* libpng reports a lack of memory as it does damage. */
static void *allocate_for_png(png_structp png, png_alloc_size_t size) {
  Decoder *self = png_get_mem_ptr(png);
  void *memory = g_try_malloc(size);
  self->lacks_memory |= !memory;
  return memory;
}

static void free_for_png(G_GNUC_UNUSED png_structp png, void *memory) {
  g_free(memory);
}

static gboolean fail_in_png(const Decoder *self, GError **error) {
  if (self->lacks_memory)
    return vkf_fail_for_memory(error, _("the picture"));
  return vkf_fail(error, VKF_ERROR_INPUT, _("the PNG is damaged or cut short"));
}

static gboolean read_header(Decoder *self, FILE *file, GError **error) {
  png_byte signature[8];
  if (fread(signature, sizeof signature, 1, file) != 1 || png_sig_cmp(signature, 0, sizeof signature) != 0)
    return vkf_fail(error, VKF_ERROR_INPUT, _("this is not a PNG file"));
  self->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, NULL, vkf_png_jump, vkf_png_ignore, self,
                                       allocate_for_png, free_for_png);
  self->info = png_create_info_struct(self->png);
  if (!self->info || setjmp(png_jmpbuf(self->png)))
    return fail_in_png(self, error);
  png_init_io(self->png, file);
  png_set_sig_bytes(self->png, sizeof signature);
  png_read_info(self->png, self->info);
  png_set_expand(self->png);
  png_set_gray_to_rgb(self->png);
  png_set_add_alpha(self->png, G_MAXUINT16, PNG_FILLER_AFTER);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap(self->png);
  self->passes = png_set_interlace_handling(self->png);
  return TRUE;
}

static gboolean read_rows(Decoder *self, guint8 *pixels, int rows, size_t row_bytes, GError **error) {
  if (setjmp(png_jmpbuf(self->png)))
    return fail_in_png(self, error);
  for (int i = 0; i < self->passes * rows; i++)
    png_read_row(self->png, pixels + (size_t)(i % rows) * row_bytes, NULL);
  return TRUE;
}

static gboolean read_pixels(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfPng *self = data;
  VkfSize size = self->source.size;
  g_auto(Decoder) decoder = {0};
  if (fseek(self->file, 0, SEEK_SET) != 0)
    return vkf_fail(error, VKF_ERROR_INPUT, _("the picture must be a file, not a pipe"));
  if (!read_header(&decoder, self->file, error))
    return FALSE;
  if (png_get_image_width(decoder.png, decoder.info) != (guint32)size.width ||
      (png_get_bit_depth(decoder.png, decoder.info) == 16) != (self->source.pixels == VKF_PIXELS_RGBA16))
    return vkf_fail(error, VKF_ERROR_INPUT, _("the PNG changed while it was being read"));
  if (decoder.passes > 1 && (double)size.width * size.height > VKF_MAX_HELD_PIXELS)
    return vkf_fail(error, VKF_ERROR_INPUT, _("an interlaced PNG may have at most %d pixels"),
                    VKF_MAX_HELD_PIXELS);
  int rows = decoder.passes > 1 ? size.height : vkf_source_rows(size);
  size_t row_bytes = (size_t)size.width * vkf_pixel_bytes(self->source.pixels);
  g_autofree guint8 *pixels = vkf_allocate((size_t)rows, row_bytes, _("the picture"), error);
  if (!pixels)
    return FALSE;
  for (int y = 0; y < size.height; y += rows) {
    VkfStrip strip = {{0, y, size.width, MIN(rows, size.height - y)}, pixels};
    if (!read_rows(&decoder, pixels, strip.rect.height, row_bytes, error) || !sink(&strip, sink_data, error))
      return FALSE;
  }
  return TRUE;
}

static char *text_of(const Decoder *self, const char *key) {
  png_textp texts = NULL;
  for (int i = 0, count = png_get_text(self->png, self->info, &texts, NULL); i < count; i++)
    if (g_str_equal(texts[i].key, key))
      return g_strdup(texts[i].text);
  return NULL;
}

/* A gamma of 2.2 is how files say sRGB. */
static void read_color_chunks(VkfPng *self, const Decoder *decoder) {
  static const double srgb[] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  double gamma = 0, own[G_N_ELEMENTS(srgb)];
  if (png_get_gAMA(decoder->png, decoder->info, &gamma) && fabs(2.2 * gamma - 1) > 0.02)
    self->source.exponent = 1 / gamma;
  if (png_get_cHRM(decoder->png, decoder->info, own, own + 1, own + 2, own + 3, own + 4, own + 5, own + 6,
                   own + 7))
    for (size_t i = 0; i < G_N_ELEMENTS(srgb); i++)
      self->has_other_primaries |= fabs(own[i] - srgb[i]) > 0.01;
}

gboolean vkf_png_init(VkfPng *self, FILE *file, GError **error) {
  *self = (VkfPng){.file = file};
  g_auto(Decoder) decoder = {0};
  if (!read_header(&decoder, file, error))
    return FALSE;
  png_structp png = decoder.png;
  png_infop info = decoder.info;
  self->source = (VkfSource){{(int)png_get_image_width(png, info), (int)png_get_image_height(png, info)},
                             png_get_bit_depth(png, info) == 16 ? VKF_PIXELS_RGBA16 : VKF_PIXELS_RGBA8,
                             read_pixels,
                             self};
  const double meters_an_inch = 0.0254;
  self->resolution = (VkfResolution){png_get_x_pixels_per_meter(png, info) * meters_an_inch,
                                     png_get_y_pixels_per_meter(png, info) * meters_an_inch};
  self->scene_text = text_of(&decoder, VKF_PNG_KEYWORD);
  self->region = text_of(&decoder, VKF_PNG_REGION_KEYWORD);
  if (!png_get_valid(png, info, PNG_INFO_iCCP))
    read_color_chunks(self, &decoder);
  png_charp name = NULL;
  png_bytep profile = NULL;
  png_uint_32 length = 0;
  if (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR &&
      png_get_iCCP(png, info, &name, &(int){0}, &profile, &length))
    self->profile = g_bytes_new(profile, length);
  return TRUE;
}

void vkf_png_clear(VkfPng *self) {
  g_free(self->scene_text);
  g_free(self->region);
  g_bytes_unref(self->profile);
}
