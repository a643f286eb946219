/* GIMP's gradients (.ggr), sampled just as the plug-in samples those that GIMP has loaded. */
#include "kind/import/import.h"

#include "base/number.h"
#include "image/gradient.h"

#include <math.h>

/* The columns of a segment's line. The last two, or four, may be missing. */
enum {
  LEFT,
  MIDDLE,
  RIGHT,
  LEFT_COLOR,
  RIGHT_COLOR = LEFT_COLOR + 4,
  CURVE = RIGHT_COLOR + 4,
  MODEL,
  LEFT_KIND,
  RIGHT_KIND,
  COLUMNS
};
enum { LINEAR, CURVED, SINE, SPHERE_RISING, SPHERE_FALLING, STEP };
enum { RGB, HUE_RISING, HUE_FALLING };

#define EPSILON 1e-10

typedef struct {
  double column[COLUMNS];
} Segment;

static gboolean read_segment(const char *line, double left, Segment *segment) {
  g_auto(GStrv) words = g_strsplit_set(line, " \t", -1);
  double *column = segment->column;
  int count = 0;
  for (char **word = words; *word; word++) {
    g_autofree char *clean = **word ? vkf_decimal_clean(*word, NULL) : NULL;
    if (**word && (!clean || count == COLUMNS))
      return FALSE;
    if (clean && fabs(column[count++] = g_ascii_strtod(clean, NULL)) > 1e6)
      return FALSE;
  }
  return (count == LEFT_KIND || count == COLUMNS) && fabs(column[LEFT] - left) < 1e-4 &&
         column[LEFT] <= column[MIDDLE] && column[MIDDLE] <= column[RIGHT] && column[CURVE] >= LINEAR &&
         column[CURVE] <= STEP && column[MODEL] >= RGB && column[MODEL] <= HUE_FALLING;
}

/* How far the color has gone from left to right. */
static double blend_at(const double *column, double position) {
  double length = column[RIGHT] - column[LEFT];
  double middle =
      length < EPSILON ? 0.5 : CLAMP((column[MIDDLE] - column[LEFT]) / length, EPSILON, 1 - EPSILON);
  double t = length < EPSILON ? 0.5 : CLAMP((position - column[LEFT]) / length, 0, 1);
  double linear = t <= middle ? 0.5 * t / middle : 0.5 + 0.5 * (t - middle) / (1 - middle);
  switch ((int)column[CURVE]) {
  case CURVED:
    return pow(t, log(0.5) / log(middle));
  case SINE:
    return (1 - cos(G_PI * linear)) / 2;
  case SPHERE_RISING:
    return sqrt(fmax(linear * (2 - linear), 0));
  case SPHERE_FALLING:
    return 1 - sqrt(fmax(1 - linear * linear, 0));
  case STEP:
    return t >= middle;
  default:
    return linear;
  }
}

/* Hue is in turns. */
static void to_hsv(const double *rgb, double *hsv) {
  int top = rgb[0] >= fmax(rgb[1], rgb[2]) ? 0 : rgb[1] >= rgb[2] ? 1 : 2;
  double range = rgb[top] - fmin(rgb[0], fmin(rgb[1], rgb[2]));
  hsv[0] = range > 1e-4 ? fmod(1 + (2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / range) / 6, 1) : 0;
  hsv[1] = range > 1e-4 && rgb[top] > 0 ? range / rgb[top] : 0;
  hsv[2] = rgb[top];
}

static VkfColor color_at(const double *column, double position) {
  double t = blend_at(column, position), from[3], to[3];
  VkfColor color;
  for (int i = 0; i < 4; i++)
    color.rgba[i] = (1 - t) * column[LEFT_COLOR + i] + t * column[RIGHT_COLOR + i];
  if ((int)column[MODEL] == RGB)
    return color;
  to_hsv(column + LEFT_COLOR, from);
  to_hsv(column + RIGHT_COLOR, to);
  double sense = (int)column[MODEL] == HUE_RISING ? 1 : -1, turn = to[0] - from[0];
  double hue = from[0] + t * (turn * sense > 0 ? turn : turn + sense);
  double saturation = from[1] + t * (to[1] - from[1]), value = from[2] + t * (to[2] - from[2]);
  for (int i = 0; i < 3; i++)
    color.rgba[i] = value * (1 - saturation * CLAMP(6 * fabs(remainder(hue - i / 3.0, 1)) - 1, 0, 1));
  return color;
}

static GArray *read_segments(VkfImport *self, char **lines, GError **error) {
  g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
  guint64 promised = 0;
  gboolean follows_gimp = FALSE;
  double reached = 0;
  for (guint at = 0; lines[at]; at++) {
    const char *line = lines[at];
    if (!*line ||
        (!promised && (g_str_has_prefix(line, "GIMP Gradient") || g_str_has_prefix(line, "Name:"))) ||
        (!promised && g_ascii_string_to_unsigned(line, 10, 1, G_MAXINT, &promised, NULL)))
      continue;
    Segment segment = {0};
    if (!promised || !read_segment(line, reached, &segment)) {
      vkf_fail(error, VKF_ERROR_INPUT, _("line %u is not the next part of a GIMP gradient"), at + 1);
      return NULL;
    }
    reached = segment.column[RIGHT];
    follows_gimp |= segment.column[LEFT_KIND] != 0 || segment.column[RIGHT_KIND] != 0;
    g_array_append_val(segments, segment);
  }
  if (!promised || segments->len != promised || fabs(reached - 1) > 1e-4) {
    vkf_fail(error, VKF_ERROR_INPUT,
             _("the gradient's segments do not reach from 0 to 1; is the file cut short?"));
    return NULL;
  }
  if (follows_gimp)
    vkf_import_warn(self, _("colors that follow GIMP's foreground or background keep their saved values"));
  return g_steal_pointer(&segments);
}

gboolean vkf_import_ggr(VkfImport *self, const char *text, GError **error) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  g_autoptr(GArray) segments = read_segments(self, lines, error);
  if (!segments)
    return FALSE;
  g_autofree VkfColor *samples = g_new(VkfColor, VKF_GRADIENT_SAMPLES);
  const Segment *segment = (const void *)segments->data, *last = segment + segments->len - 1;
  for (int i = 0; i < VKF_GRADIENT_SAMPLES; i++) {
    double position = i / (VKF_GRADIENT_SAMPLES - 1.0);
    while (segment < last && position >= segment->column[RIGHT])
      segment++;
    samples[i] = color_at(segment->column, position);
  }
  return vkf_import_gradient(self, vkf_gradient_text_from_samples(samples, VKF_GRADIENT_SAMPLES), error);
}
