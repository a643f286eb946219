#include "base/error.h"

enum { EXCERPT_LENGTH = 48 };

G_DEFINE_QUARK(vkf_error, vkf_error)

gboolean vkf_fail(GError **error, VkfError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(VKF_ERROR, (int)code, format, arguments));
  va_end(arguments);
  return FALSE;
}

char *vkf_excerpt(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (char *at = valid; *at; at++)
    if (g_ascii_iscntrl(*at))
      *at = ' ';
  if (g_utf8_strlen(valid, -1) <= EXCERPT_LENGTH)
    return g_steal_pointer(&valid);
  *g_utf8_offset_to_pointer(valid, EXCERPT_LENGTH) = '\0';
  return g_strconcat(valid, "...", NULL);
}
