#include "cli/frames.h"

#include "io/load.h"
#include "io/png-reader.h"
#include "io/video.h"

#include <glib/gstdio.h>

char *vkf_frame_path(const char *pattern, int frame, GError **error) {
  g_autoptr(GString) path = g_string_new(NULL);
  int numbers = 0, strays = 0;
  for (const char *at = pattern; *at; at++) {
    if (*at != '%' || *++at == '%') {
      g_string_append_c(path, *at);
      continue;
    }
    int width = at[0] == '0' && g_ascii_isdigit(at[1]) ? g_ascii_digit_value(at[1]) : -1;
    at += width < 0 ? 0 : 2;
    if (*at != 'd') {
      strays++;
      break;
    }
    g_string_append_printf(path, "%0*d", MAX(width, 0), frame);
    numbers++;
  }
  if (numbers == 1 && strays == 0)
    return g_string_free(g_steal_pointer(&path), FALSE);
  vkf_fail(error, VKF_ERROR_INPUT,
           _("a movie's file name needs one %%d for the frame's number, as in frame-%%05d.png; %%%% is a "
             "percent sign. A video is one of %s"),
           VKF_VIDEO_EXTENSIONS);
  vkf_blame_file(error, pattern);
  return NULL;
}

static gboolean ends_with(FILE *file, const char *ending) {
  g_autofree char *last = g_malloc0(strlen(ending) + 1);
  return fseek(file, -(long)strlen(ending), SEEK_END) == 0 && fread(last, strlen(ending), 1, file) == 1 &&
         g_str_equal(last, ending);
}

static gboolean is_this_png(FILE *file, const VkfImageSpec *spec, const char *scene_text) {
  g_auto(VkfPictureFile) png;
  return vkf_png_init(&png, file, NULL) && g_strcmp0(png.scene_text, scene_text) == 0 &&
         g_strcmp0(png.region, spec->region) == 0 && png.source.size.width == spec->size.width &&
         png.source.size.height == spec->size.height && png.source.pixels == spec->pixels &&
         ends_with(file, "IEND\xae\x42\x60\x82");
}

/* The other formats are not compressed. */
static gboolean holds_all_pixels(const VkfImageSpec *spec) {
  goffset pixel_bytes = spec->format == VKF_IMAGE_PPM ? 3 : (goffset)vkf_pixel_bytes(spec->pixels);
  GStatBuf file;
  return g_stat(spec->path, &file) == 0 && file.st_size > pixel_bytes * spec->size.width * spec->size.height;
}

gboolean vkf_frame_is_finished(const VkfImageSpec *spec, const char *scene_text) {
  FILE *file = g_file_test(spec->path, G_FILE_TEST_IS_REGULAR) ? vkf_input_open(spec->path, NULL) : NULL;
  if (!file)
    return FALSE;
  gboolean finished = spec->format == VKF_IMAGE_PNG    ? is_this_png(file, spec, scene_text)
                      : spec->format == VKF_IMAGE_JPEG ? ends_with(file, "\xff\xd9")
                                                       : holds_all_pixels(spec);
  (void)fclose(file);
  return finished;
}
