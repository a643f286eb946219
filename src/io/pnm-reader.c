/* PGM and PPM files. */
#include "base/system.h"
#include "io/readers.h"

typedef struct {
  VkfHeader header;
  FILE *file;
  gboolean is_plain;
  int white; /* the largest sample */
} PnmDecoder;

/* The digit after the P, or 0. */
static int read_kind(FILE *file) {
  int kind = fseek(file, 0, SEEK_SET) == 0 && getc(file) == 'P' ? getc(file) : 0;
  return kind == '2' || kind == '3' || kind == '5' || kind == '6' ? kind : 0;
}

gboolean vkf_file_is_pnm(FILE *file) {
  int kind = read_kind(file);
  return fseek(file, 0, SEEK_SET) == 0 && kind != 0;
}

/* A comment reads as the end of its line. */
static int read_character(FILE *file) {
  int character = vkf_read_byte(file);
  if (character == '#')
    while (character != '\n' && character != '\r' && character != EOF)
      character = vkf_read_byte(file);
  return character;
}

/* Also takes the one space after it. Negative if there is none, or it is too large. */
static int read_decimal(FILE *file) {
  int character = ' ';
  while (g_ascii_isspace(character))
    character = read_character(file);
  if (!g_ascii_isdigit(character))
    return -1;
  gint64 number = 0;
  for (; g_ascii_isdigit(character) && number <= G_MAXINT; character = read_character(file))
    number = 10 * number + (character - '0');
  return number <= G_MAXINT && (character == EOF || g_ascii_isspace(character)) ? (int)number : -1;
}

static gboolean fail_in_pnm(const PnmDecoder *self, GError **error) {
  return feof(self->file) ? vkf_fail_as_cut_short(error)
                          : vkf_fail_as_damaged(error, _("a number is missing or out of range"));
}

static gboolean read_header(PnmDecoder *self, FILE *file, GError **error) {
  int kind = read_kind(file);
  self->file = file;
  self->is_plain = kind < '5';
  VkfHeader *header = &self->header;
  header->model = kind == '2' || kind == '5' ? VKF_MODEL_GRAY : VKF_MODEL_RGB;
  header->size.width = read_decimal(file);
  header->size.height = read_decimal(file);
  self->white = read_decimal(file);
  header->pixels = self->white > G_MAXUINT8 ? VKF_PIXELS_RGBA16 : VKF_PIXELS_RGBA8;
  if (!kind || header->size.width < 1 || header->size.height < 1 || self->white < 1 ||
      self->white > G_MAXUINT16)
    return fail_in_pnm(self, error);
  return vkf_size_check(header->size, error);
}

/* Negative if there is none. */
static int read_sample(const PnmDecoder *self) {
  if (self->is_plain)
    return read_decimal(self->file);
  int high = self->white > G_MAXUINT8 ? vkf_read_byte(self->file) : 0, low = vkf_read_byte(self->file);
  return low == EOF ? -1 : 256 * high + low;
}

static gboolean read_rows(void *decoder, VkfRect rect, guint8 *pixels, G_GNUC_UNUSED size_t row_bytes,
                          GError **error) {
  const PnmDecoder *self = decoder;
  gboolean has_words = self->header.pixels == VKF_PIXELS_RGBA16,
           is_gray = self->header.model == VKF_MODEL_GRAY;
  guint32 white = (guint32)self->white, most = has_words ? G_MAXUINT16 : G_MAXUINT8;
  int sample = 0;
  for (size_t i = 0; i < 4 * (size_t)rect.width * (size_t)rect.height; i++) {
    if (i % 4 == 3)
      sample = self->white;
    else if (i % 4 == 0 || !is_gray)
      sample = read_sample(self);
    if (sample < 0 || sample > self->white)
      return fail_in_pnm(self, error);
    guint32 value = white == most ? (guint32)sample : ((guint32)sample * most + white / 2) / white;
    if (has_words)
      ((guint16 *)(void *)pixels)[i] = (guint16)value;
    else
      pixels[i] = (guint8)value;
  }
  return TRUE;
}

static gboolean read_pixels(void *data, VkfStripSink sink, void *sink_data, GError **error) {
  const VkfPictureFile *self = data;
  PnmDecoder decoder = {.header.read_rows = read_rows};
  return read_header(&decoder, self->file, error) &&
         vkf_picture_file_decode(self, &decoder.header, sink, sink_data, error);
}

gboolean vkf_pnm_init(VkfPictureFile *self, FILE *file, GError **error) {
  *self = (VkfPictureFile){.file = file};
  PnmDecoder decoder;
  if (!read_header(&decoder, file, error))
    return FALSE;
  vkf_picture_file_describe(self, &decoder.header, read_pixels);
  return TRUE;
}
