/* PNG files. */
#include "base/memory.h"
#include "io/png-shared.h"
#include "io/profile.h"
#include "io/readers.h"

#include <math.h>

typedef struct {
  VkfHeader header;
  png_structp png;
  png_infop info;
  int passes;
  gboolean lacks_memory;
} PngDecoder;

static void decoder_clear(PngDecoder *self) {
  png_destroy_read_struct(&self->png, &self->info, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PngDecoder, decoder_clear)

/* libpng reports a lack of memory as it does damage. */
static void *allocate_for_png(png_structp png, png_alloc_size_t size) {
  PngDecoder *self = png_get_mem_ptr(png);
  void *memory = g_try_malloc(size);
  self->lacks_memory |= !memory;
  return memory;
}

static void free_for_png(G_GNUC_UNUSED png_structp png, void *memory) {
  g_free(memory);
}

static gboolean fail_in_png(const PngDecoder *self, GError **error) {
  if (self->lacks_memory)
    return vkf_fail_for_memory(error, _("the picture"));
  return vkf_fail(error, VKF_ERROR_INPUT, _("the PNG is damaged or cut short"));
}

static gboolean read_header(PngDecoder *self, FILE *file, GError **error) {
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
  self->header.size = (VkfSize){(int)png_get_image_width(self->png, self->info),
                                (int)png_get_image_height(self->png, self->info)};
  self->header.model =
      png_get_color_type(self->png, self->info) & PNG_COLOR_MASK_COLOR ? VKF_MODEL_RGB : VKF_MODEL_GRAY;
  self->header.pixels = png_get_bit_depth(self->png, self->info) == 16 ? VKF_PIXELS_RGBA16 : VKF_PIXELS_RGBA8;
  png_set_expand(self->png);
  png_set_gray_to_rgb(self->png);
  png_set_add_alpha(self->png, G_MAXUINT16, PNG_FILLER_AFTER);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap(self->png);
  self->passes = png_set_interlace_handling(self->png);
  self->header.is_interlaced = self->passes > 1;
  return TRUE;
}

static gboolean read_rows(void *decoder, VkfRect rect, guint8 *pixels, size_t row_bytes, GError **error) {
  PngDecoder *self = decoder;
  if (setjmp(png_jmpbuf(self->png)))
    return fail_in_png(self, error);
  for (int i = 0; i < self->passes * rect.height; i++)
    png_read_row(self->png, pixels + (size_t)(i % rect.height) * row_bytes, NULL);
  return TRUE;
}

static gboolean read_pixels(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfPictureFile *self = data;
  (void)fseek(self->file, 0, SEEK_SET);
  g_auto(PngDecoder) decoder = {.header.read_rows = read_rows};
  return read_header(&decoder, self->file, error) &&
         vkf_picture_file_decode(self, &decoder.header, sink, sink_data, error);
}

static char *text_of(const PngDecoder *self, const char *key) {
  png_textp texts = NULL;
  for (int i = 0, count = png_get_text(self->png, self->info, &texts, NULL); i < count; i++)
    if (g_str_equal(texts[i].key, key))
      return g_strdup(texts[i].text);
  return NULL;
}

/* A gamma of 2.2 is how files say sRGB. */
static GBytes *implied_profile(const PngDecoder *self) {
  static const double srgb[] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  double gamma = 0, own[G_N_ELEMENTS(srgb)];
  gboolean has_curve = png_get_gAMA(self->png, self->info, &gamma) && fabs(2.2 * gamma - 1) > 0.02;
  gboolean has_primaries = FALSE;
  if (png_get_cHRM(self->png, self->info, own, own + 1, own + 2, own + 3, own + 4, own + 5, own + 6, own + 7))
    for (size_t i = 0; i < G_N_ELEMENTS(srgb); i++)
      has_primaries |= fabs(own[i] - srgb[i]) > 0.01;
  return has_curve || has_primaries
             ? vkf_profile_new_rgb(has_primaries ? own : srgb, gamma > 0 ? 1 / gamma : 2.2)
             : NULL;
}

/* The file has whole pixels a meter, in which 300 an inch are 299.9994. */
static double per_inch(guint32 per_meter) {
  const double meters_an_inch = 0.0254;
  double exact = per_meter * meters_an_inch;
  return fabs(exact - round(exact)) <= meters_an_inch / 2 ? round(exact) : exact;
}

/* By its keyword, or by a comment's first word. */
static gboolean is_ours(const guint8 *content, size_t length) {
  static const char keyword[] = VKF_PNG_KEYWORD, comment[] = "Comment\0" VKF_PNG_KEYWORD;
  return (length >= sizeof keyword && memcmp(content, keyword, sizeof keyword - 1) == 0) ||
         (length >= sizeof comment && memcmp(content, comment, sizeof comment - 1) == 0);
}

/* They may follow the pixels, which libpng could only get past by decoding them. */
static void read_fields(VkfPictureFile *self) {
  enum { SIGNATURE_BYTES = 8, CHECKSUM_BYTES = 4, MOST_BYTES = 16 << 20 };
  static const char *const kinds[] = {"tEXt", "zTXt", "iTXt", "eXIf", NULL};
  png_byte head[9] = {0};
  const char *kind = (const char *)head + 4;
  for (int skip = SIGNATURE_BYTES, from = SEEK_SET;
       fseek(self->file, skip, from) == 0 && fread(head, 8, 1, self->file) == 1 && !g_str_equal(kind, "IEND");
       from = SEEK_CUR) {
    size_t length = png_get_uint_32(head);
    gboolean is_field = g_strv_contains(kinds, kind) && length <= MOST_BYTES;
    g_autofree guint8 *content = is_field ? g_try_malloc(length) : NULL;
    skip = CHECKSUM_BYTES + (content ? 0 : (int)MIN(length, G_MAXINT32 - CHECKSUM_BYTES));
    if (!content || fread(content, length, 1, self->file) != 1 || is_ours(content, length))
      continue;
    if (g_str_equal(kind, "eXIf"))
      vkf_exif_apply(self, content, length);
    vkf_picture_file_add_field(self, png_get_uint_32(head + 4),
                               g_bytes_new_take(g_steal_pointer(&content), length));
  }
}

/* As GIMP and ImageMagick write it: an empty line, a name, a length, and then lines of hexadecimal digits. */
static void read_exif_text(VkfPictureFile *self, const PngDecoder *decoder, const char *key) {
  g_autofree char *text = text_of(decoder, key);
  g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 4);
  if (g_strv_length(lines) < 4)
    return;
  g_autofree guint8 *data = g_malloc0(strlen(lines[3]) / 2 + 1);
  size_t digits = 0;
  for (const char *at = lines[3]; *at; at++)
    if (g_ascii_isxdigit(*at)) {
      data[digits / 2] = (guint8)(data[digits / 2] << 4 | g_ascii_xdigit_value(*at));
      digits++;
    }
  vkf_exif_apply(self, data, digits / 2);
}

gboolean vkf_png_init(VkfPictureFile *self, FILE *file, GError **error) {
  *self = (VkfPictureFile){.file = file, .extension = ".png"};
  g_auto(PngDecoder) decoder = {0};
  if (!read_header(&decoder, file, error))
    return FALSE;
  png_structp png = decoder.png;
  png_infop info = decoder.info;
  vkf_picture_file_describe(self, &decoder.header, read_pixels);
  vkf_picture_file_offer_resolution(self, per_inch(png_get_x_pixels_per_meter(png, info)),
                                    per_inch(png_get_y_pixels_per_meter(png, info)));
  self->scene_text = text_of(&decoder, VKF_PNG_KEYWORD);
  self->region = text_of(&decoder, VKF_PNG_REGION_KEYWORD);
  png_charp name = NULL;
  png_bytep profile = NULL;
  png_uint_32 length = 0;
  self->implies_profile = !png_get_iCCP(png, info, &name, &(int){0}, &profile, &length);
  self->profile = self->implies_profile ? implied_profile(&decoder) : g_bytes_new(profile, length);
  read_fields(self);
  read_exif_text(self, &decoder, "Raw profile type exif");
  read_exif_text(self, &decoder, "Raw profile type APP1");
  return TRUE;
}
