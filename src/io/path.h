/* The names that users give to files. */
#pragma once

#include <glib.h>

/* Standard input or output. With a format it is "jpg:-". */
#define VKF_STREAM "-"

static inline gboolean vkf_path_is_stream(const char *path) {
  const char *rest = path;
  while (g_ascii_isalnum(*rest))
    rest++;
  return g_str_equal(rest, rest == path ? VKF_STREAM : ":" VKF_STREAM);
}

/* Such as ".jpg", in any letter case. */
static inline gboolean vkf_path_has_extension(const char *path, const char *extension) {
  size_t letters = strlen(extension) - 1;
  if (vkf_path_is_stream(path))
    return g_ascii_strncasecmp(path, extension + 1, letters) == 0 && path[letters] == ':';
  return strrchr(path, '.') && g_ascii_strcasecmp(strrchr(path, '.'), extension) == 0;
}
