#include "cli/frames.h"

#include "io/path.h"
#include "kind/load.h"
#include "movie/video.h"

#include <gio/gio.h>

enum { NOTE_DIGITS = 24, SEARCHED_BYTES = 256 };

char *vkf_frame_path(const char *pattern, int frame, GError **error) {
  if (vkf_path_is_stream(pattern))
    return g_strdup(pattern);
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

void vkf_frame_add_note(VkfImageSpec *spec, const char *making) {
  g_autofree char *all =
      g_strdup_printf("%s\n%d %d %d %a %a\n%s", VKF_VERSION, spec->pixels, spec->is_data,
                      spec->format->is_lossy && spec->quality ? spec->quality : VKF_USUAL_QUALITY,
                      spec->resolution.x, spec->resolution.y, making);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
  g_snprintf(spec->note, sizeof spec->note, "vkfractal frame %.*s", NOTE_DIGITS, digest);
}

/* Of a file, with blanks for its zeros. */
typedef struct {
  char text[SEARCHED_BYTES + 1];
} Excerpt;

static Excerpt excerpt_at(GFileInputStream *file, goffset offset) {
  Excerpt excerpt = {""};
  size_t length = 0;
  if (g_seekable_seek(G_SEEKABLE(file), offset, G_SEEK_SET, NULL, NULL))
    g_input_stream_read_all(G_INPUT_STREAM(file), excerpt.text, SEARCHED_BYTES, &length, NULL, NULL);
  for (size_t i = 0; i < length; i++)
    if (!excerpt.text[i])
      excerpt.text[i] = ' ';
  return excerpt;
}

gboolean vkf_frame_is_finished(const VkfImageSpec *spec) {
  g_autoptr(GFile) path = g_file_new_for_path(spec->path);
  g_autoptr(GFileInputStream) file =
      g_file_test(spec->path, G_FILE_TEST_IS_REGULAR) ? g_file_read(path, NULL, NULL) : NULL;
  if (!file || !g_seekable_seek(G_SEEKABLE(file), 0, G_SEEK_END, NULL, NULL))
    return FALSE;
  goffset length = g_seekable_tell(G_SEEKABLE(file));
  Excerpt head = excerpt_at(file, 0), tail = excerpt_at(file, MAX(length - SEARCHED_BYTES, 0));
  const char *note = strstr(head.text, spec->note), *ending = spec->format->ending,
             *header_ending = spec->format->header_ending;
  if (ending)
    return note && g_str_has_suffix(tail.text, ending);
  if (!header_ending)
    return strstr(tail.text, spec->note) != NULL;
  const char *found = note ? strstr(note, header_ending) : NULL;
  goffset pixels = (goffset)spec->format->pixel_bytes * spec->size.width * spec->size.height;
  return found && length == found - head.text + (goffset)strlen(header_ending) + pixels;
}
