/* Any bytes, as a points file, are refused with a message or give points that read the same when written
 * plainly. */
#include "lowpoly/points-file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static GBytes *read_bytes(const void *data, size_t size, GError **error) {
  FILE *file = fmemopen((void *)data, size, "r");
  GBytes *points = vkf_points_read(file, error);
  (void)fclose(file);
  return points;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = read_bytes(data, size, &error);
  if (!bytes) {
    g_assert(g_error_matches(error, VKF_ERROR, VKF_ERROR_INPUT) && g_utf8_validate(error->message, -1, NULL));
    return 0;
  }
  VkfPoints points = vkf_points_in(bytes);
  g_autoptr(GString) plain = g_string_new(NULL);
  for (guint i = 0; i < points.count; i++)
    g_string_append_printf(plain, "%d %d\n", points.at[i].x, points.at[i].y);
  g_autoptr(GBytes) again = read_bytes(plain->str, plain->len, NULL);
  g_assert(again && g_bytes_equal(again, bytes));
  return 0;
}
