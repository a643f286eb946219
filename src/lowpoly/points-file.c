#include "lowpoly/points-file.h"

#include "base/array.h"
#include "base/settings.h"
#include "base/system.h"
#include "io/input.h"

#include <errno.h>

#define BLANKS " \t"
#define NO_BREAK_SPACE "\u00a0"

enum { LONGEST_LINE = 1000, MOST_LINES = 4 * VKF_MAX_POINTS, PLAIN_DIGITS = 6 };

static const VkfSetting rows[] = {
    {VKF_ROW(VkfVertex, "x", INTEGER, x, "0"), VKF_RANGE(0, VKF_MAX_POINT_COORDINATE)},
    {VKF_ROW(VkfVertex, "y", INTEGER, y, "0"), VKF_RANGE(0, VKF_MAX_POINT_COORDINATE)},
};

/* Reads up to and including any kind of line end. */
static gboolean read_line(FILE *file, char line[LONGEST_LINE + 1], GError **error) {
  size_t length = 0;
  int byte = 0;
  while ((byte = vkf_read_byte(file)) != EOF && byte != '\n' && byte != '\r') {
    if (byte == '\0')
      return vkf_fail(error, VKF_ERROR_INPUT, _("this is not text in UTF-8"));
    if (length == LONGEST_LINE)
      return vkf_fail(error, VKF_ERROR_INPUT, _("it is longer than %d bytes"), LONGEST_LINE);
    line[length++] = (char)byte;
  }
  line[length] = '\0';
  if (byte == '\r' && (byte = vkf_read_byte(file)) != '\n')
    (void)ungetc(byte, file);
  return TRUE;
}

/* Anything but plain digits, such as 12.0 or 1.2e+01, gets the rules and the messages of settings. */
static gboolean parse_coordinate(const VkfSetting *row, const char *word, size_t length, VkfVertex *point,
                                 GError **error) {
  int value = 0;
  size_t digits = 0;
  for (; digits < PLAIN_DIGITS && g_ascii_isdigit(word[digits]); digits++)
    value = 10 * value + word[digits] - '0';
  VKF_SETTING_MEMBER(int, row, point) = value;
  if (digits == length && value <= VKF_MAX_POINT_COORDINATE)
    return TRUE;
  g_autofree char *text = g_strndup(word, length);
  return vkf_settings_set(&(VkfSettingTable){row, 1}, point, row->key, text, error);
}

static gboolean parse_line(char *line, VkfArray *points, GError **error) {
  line += g_str_has_prefix(line, VKF_BYTE_ORDER_MARK) ? strlen(VKF_BYTE_ORDER_MARK) : 0;
  line[strcspn(line, "#")] = '\0';
  for (char *space = strstr(line, NO_BREAK_SPACE); space; space = strstr(space, NO_BREAK_SPACE))
    memset(space, ' ', strlen(NO_BREAK_SPACE));
  const char *x = line + strspn(line, BLANKS), *x_end = x + strcspn(x, BLANKS);
  const char *y = x_end + strspn(x_end, BLANKS), *y_end = y + strcspn(y, BLANKS);
  if (!*x)
    return TRUE;
  if (!*y || y_end[strspn(y_end, BLANKS)] || x_end[-1] == ',') {
    g_autofree char *shown = vkf_excerpt(x);
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("'%s': expected two whole numbers with only space between them"), shown);
  }
  VkfVertex point = {0};
  if (!parse_coordinate(&rows[0], x, (size_t)(x_end - x), &point, error) ||
      !parse_coordinate(&rows[1], y, (size_t)(y_end - y), &point, error) ||
      !vkf_array_reserve(points, 1, N_("the points"), error))
    return FALSE;
  vkf_array_add(points, &point, 1);
  return TRUE;
}

GBytes *vkf_points_read(FILE *file, GError **error) {
  g_auto(VkfArray) points = VKF_ARRAY_OF(VkfVertex);
  char line[LONGEST_LINE + 1] = "";
  for (guint number = 1; !feof(file); number++) {
    if (number > MOST_LINES) {
      vkf_fail(error, VKF_ERROR_INPUT, _("there are more than %d lines, which is the limit"), MOST_LINES);
      return NULL;
    }
    if (!read_line(file, line, error) || !parse_line(line, &points, error)) {
      g_prefix_error(error, _("line %u: "), number);
      return NULL;
    }
    if (points.len > VKF_MAX_POINTS) {
      vkf_fail(error, VKF_ERROR_INPUT, _("there are more than %d points, which is the limit"),
               VKF_MAX_POINTS);
      return NULL;
    }
    if (ferror(file)) {
      vkf_fail(error, VKF_ERROR_INPUT, "%s", g_strerror(errno));
      return NULL;
    }
  }
  g_autoptr(GBytes) bytes = vkf_array_to_bytes(&points);
  return vkf_points_check(vkf_points_in(bytes), error) ? g_steal_pointer(&bytes) : NULL;
}

GBytes *vkf_points_load(const char *path, GError **error) {
  FILE *file = vkf_input_open(path, error);
  GBytes *points = file ? vkf_points_read(file, error) : NULL;
  if (file)
    (void)fclose(file);
  if (!points)
    vkf_blame_file(error, path);
  return points;
}
