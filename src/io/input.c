#include "io/input.h"

#include "base/system.h"
#include "io/path.h"

#include <errno.h>

enum { MOST_PIPED_GIGABYTES = 4 };

/* Like standard input itself, it is the whole process's. */
static enum { STREAM_IS_NOT_OURS, STREAM_IS_UNREAD, STREAM_WAS_READ } stream;

void vkf_input_allow_stream(void) {
  stream = STREAM_IS_UNREAD;
}

FILE *vkf_input_open(const char *path, GError **error) {
  gboolean is_stream = stream != STREAM_IS_NOT_OURS && vkf_path_is_stream(path);
  if (is_stream && stream == STREAM_WAS_READ) {
    vkf_fail(error, VKF_ERROR_INPUT, _("standard input can be read only once"));
    return NULL;
  }
  if (is_stream)
    stream = STREAM_WAS_READ;
  FILE *file = is_stream ? vkf_open_standard_input() : vkf_open_to_read(path);
  if (!file)
    vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(errno));
  return file;
}

gboolean vkf_output_meets_input(const char *output, const char *input) {
  if (vkf_path_is_stream(input))
    return !vkf_path_is_stream(output) && vkf_leads_to_stream(output, stdin);
  return vkf_path_is_stream(output) ? vkf_leads_to_stream(input, stdout) : vkf_is_same_file(output, input);
}

gboolean vkf_copy_stream(FILE *from, FILE *to, guint64 most) {
  char piece[1 << 16];
  size_t length = sizeof piece;
  for (guint64 copied = 0; length == sizeof piece && copied < most; copied += length) {
    length = fread(piece, 1, sizeof piece, from);
    if (fwrite(piece, 1, length, to) != length)
      return FALSE;
  }
  return !ferror(from) && fflush(to) == 0;
}

gboolean vkf_input_make_seekable(FILE **file, GError **error) {
  if (vkf_can_rewind(*file))
    return TRUE;
  FILE *pipe = *file, *copy = tmpfile();
  if (!copy)
    return vkf_fail(error, VKF_ERROR_FAILED, _("cannot make a temporary copy: %s"), g_strerror(errno));
  *file = copy;
  gboolean ok =
      (vkf_copy_stream(pipe, copy, (guint64)MOST_PIPED_GIGABYTES << 30) && fseek(copy, 0, SEEK_SET) == 0) ||
      vkf_fail(error, VKF_ERROR_FAILED, _("cannot make a temporary copy: %s"), g_strerror(errno));
  ok =
      ok && (feof(pipe) || vkf_fail(error, VKF_ERROR_INPUT, _("a picture from a pipe may have at most %d GB"),
                                    MOST_PIPED_GIGABYTES));
  (void)fclose(pipe);
  return ok;
}

gboolean vkf_blame_file(GError **error, const char *path) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

gboolean vkf_text_has_recipe(const char *text) {
  return g_regex_match_simple("^[ \\t]*\\[" VKF_RECIPE_GROUP "\\]", text,
                              G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}
