#include "io/embedded-profile.h"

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
static GBytes *read_part(FILE *file, long offset, guint32 size) {
  GByteArray *part = g_byte_array_sized_new(1); /* Little CMS takes no NULL */
  guint8 piece[4096];
  if (fseek(file, offset, SEEK_SET) == 0)
    for (size_t length = 0; (length = fread(piece, 1, MIN(sizeof piece, size - part->len), file)) > 0;)
      g_byte_array_append(part, piece, (guint)length);
  return g_byte_array_free_to_bytes(part);
}

static void skip_gif_colors(FILE *file, int flags) {
  if (flags & 0x80)
    (void)fseek(file, 6L << (flags & 7), SEEK_CUR);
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

gboolean vkf_read_embedded_profile(VkfPictureFile *self, GError **error) {
  guint8 head[BMP_END] = {0};
  if (fseek(self->file, 0, SEEK_SET) != 0 || fread(head, 1, sizeof head, self->file) == 0)
    return vkf_fail_as_changed(error);
  /* Only a BMP's fifth version has profiles. The names of its color spaces are stored backward. */
  gboolean is_bmp = starts_with(head, "BM") && number_at(head + BMP_HEADER_SIZE) >= BMP_END - BMP_HEADER_SIZE;
  if (is_bmp && starts_with(head + BMP_SPACE, "KNIL"))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("the picture's color profile is in another file; save it with the profile embedded"));
  if (is_bmp && starts_with(head + BMP_SPACE, "DEBM"))
    self->profile = read_part(self->file, BMP_HEADER_SIZE + (long)number_at(head + BMP_PROFILE_OFFSET),
                              number_at(head + BMP_PROFILE_SIZE));
  else if (starts_with(head, "GIF8"))
    self->profile = read_gif_profile(self->file, head[GIF_FLAGS]);
  else if (starts_with(head + WEBP_KIND, "WEBPVP8X") && starts_with(head + WEBP_SECOND_CHUNK, "ICCP"))
    self->profile = read_part(self->file, WEBP_SECOND_CHUNK + 8, number_at(head + WEBP_SECOND_CHUNK + 4));
  return TRUE;
}
