/* The scene inside a PNG that the command line wrote. */
#include "io/import.h"

#include "io/scene-file.h"

#include <png.h>

static void on_error(png_structp png, G_GNUC_UNUSED const char *message) {
  png_longjmp(png, 1);
}

static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message) {
}

static gboolean read_header(png_structp png, png_infop info, FILE *file) {
  if (setjmp(png_jmpbuf(png)))
    return FALSE;
  png_init_io(png, file);
  png_read_info(png, info);
  return TRUE;
}

char *vkf_png_scene_text(FILE *file, GError **error) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  gboolean readable = info && read_header(png, info, file);
  png_textp texts = NULL;
  char *text = NULL;
  for (int i = 0, count = readable ? png_get_text(png, info, &texts, NULL) : 0; i < count && !text; i++)
    if (g_str_equal(texts[i].key, VKF_PNG_KEYWORD))
      text = g_strdup(texts[i].text);
  png_destroy_read_struct(&png, &info, NULL);
  if (!text)
    vkf_fail(error, VKF_ERROR_INPUT, "%s",
             readable ? _("this PNG holds no vkfractal scene") : _("this PNG is damaged or cut short"));
  return text;
}
