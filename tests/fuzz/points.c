/* Any bytes, as a points file, are refused with a message or give points that read the same when written
 * plainly. */
#include "io/points-file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static GArray *read_bytes(const void *data, size_t size, GError **error) {
  FILE *file = fmemopen((void *)data, size, "r");
  GArray *points = vkf_points_read(file, error);
  (void)fclose(file);
  return points;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) points = read_bytes(data, size, &error);
  if (!points) {
    g_assert(g_error_matches(error, VKF_ERROR, VKF_ERROR_INPUT) && g_utf8_validate(error->message, -1, NULL));
    return 0;
  }
  g_autoptr(GString) plain = g_string_new(NULL);
  for (guint i = 0; i < points->len; i++)
    g_string_append_printf(plain, "%d %d\n", g_array_index(points, VkfVertex, i).x,
                           g_array_index(points, VkfVertex, i).y);
  g_autoptr(GArray) again = read_bytes(plain->str, plain->len, NULL);
  g_assert(again && again->len == points->len &&
           memcmp(again->data, points->data, points->len * sizeof(VkfVertex)) == 0);
  return 0;
}
