/* Kalles Fraktaler's colors. A point takes entry f/IterDiv + ColorOffset of a cyclic table, where ColorMethod
 * says how f follows from the count, or from the count's change from pixel to pixel. */
#include "escape/import/kf.h"
#include "image/gradient.h"

#include <math.h>

enum { TABLE_SIZE = 1024, ANALYTIC = 7 };

/* It scales changes from pixel to pixel as if the picture were 640 pixels wide, which at 16:9 is this high.
 */
#define USUAL_HEIGHT 360.0

/* Triples of blue, green and red, spread evenly. Empty if the key is missing. */
static GArray *read_color_list(VkfFields *fields, const char *key) {
  GArray *stops = g_array_new(FALSE, FALSE, sizeof(VkfGradientStop));
  g_auto(GStrv) words = g_strsplit(vkf_fields_text(fields, key, ""), ",", 3 * TABLE_SIZE + 1);
  guint count = g_strv_length(words);
  count -= count > 0 && !*words[count - 1];
  VkfGradientStop stop = {.color.rgba[3] = 1};
  for (guint i = 0; i < count; i++) {
    guint64 level = 0;
    if (count % 3 || !g_ascii_string_to_unsigned(g_strstrip(words[i]), 10, 0, 255, &level, NULL))
      vkf_fields_refuse(
          fields, _("%s must be up to 1024 triples of numbers from 0 to 255; is the file cut short?"), key);
    stop.color.rgba[2 - i % 3] = (double)level / 255;
    stop.position = (i - 2.0) / count;
    if (i % 3 == 2)
      g_array_append_val(stops, stop);
  }
  return stops;
}

/* The table eases from color to color, but runs straight from entry to entry. That shows where a color has
 * only a few entries. */
static char *stops_of(const GArray *colors) {
  const guint most_eased = TABLE_SIZE / 16;
  g_autoptr(VkfGradient) eased =
      vkf_gradient_new((void *)colors->data, colors->len, (VkfBlend){.eased = TRUE});
  if (colors->len <= most_eased)
    return vkf_gradient_text(eased->stops, eased->count, eased->blend);
  g_autofree VkfColor *table = g_new(VkfColor, TABLE_SIZE);
  for (int entry = 0; entry < TABLE_SIZE; entry++) {
    table[entry] = vkf_gradient_at(eased, (double)entry / TABLE_SIZE);
    for (int i = 0; i < 3; i++)
      table[entry].rgba[i] = floor(table[entry].rgba[i] * 255 + 1e-6) / 255;
  }
  return vkf_gradient_text_from_colors(table, TABLE_SIZE, (VkfBlend){0});
}

gboolean vkf_kf_smooths_linearly(VkfFields *fields) {
  /* Older files have one key for this and the escape radius. */
  return vkf_kf_number(fields, "SmoothingMethod", vkf_kf_number(fields, "SmoothMethod", 0)) != 0;
}

static int differences(VkfFields *fields) {
  return vkf_fields_integer(fields, "Differences", 0, 0, ANALYTIC);
}

/* The count's change from pixel to pixel, where the set is one view height away. */
static double unit_slope(VkfFields *fields, VkfKfOrbits orbits) {
  return 1 / (USUAL_HEIGHT * (differences(fields) == ANALYTIC ? 1 : log(orbits.power)));
}

/* What its methods by distance make of that. */
static double unit_steepness(VkfFields *fields, VkfKfOrbits orbits) {
  enum { TRADITIONAL = 0, LAPLACIAN = 6 };
  int kind = differences(fields);
  /* The traditional sum over four directions is within 6% of this, its mean. */
  double factor = kind == TRADITIONAL ? 8 * G_SQRT2 / G_PI
                  : kind == LAPLACIAN ? sqrt(8 * log2(orbits.power))
                  : kind == ANALYTIC  ? 1
                                      : sqrt(8);
  return factor * unit_slope(fields, orbits);
}

typedef enum { BY_COUNT, BY_RANGE, BY_DISTANCE, BY_COUNT_IF_NEAR } Basis;

/* f is `scale` times the transfer of x: the count less `least`, or the steepness up to `most`. */
static const struct Method {
  Basis basis;
  const char *transfer;
  double scale, least, most;
} methods[] = {
    {BY_COUNT, "linear", 1},
    {BY_COUNT, "square-root", 1},
    {BY_COUNT, "cube-root", 1},
    {.basis = BY_COUNT, .transfer = "log", .scale = G_LN2, .least = 1},
    {BY_RANGE, "span", TABLE_SIZE},
    {.basis = BY_DISTANCE, .transfer = "linear", .scale = 1, .most = TABLE_SIZE},
    {BY_COUNT_IF_NEAR, "linear", 1},
    {BY_DISTANCE, "log", G_LN2},
    {.basis = BY_DISTANCE, .transfer = "square-root", .scale = 1, .most = (double)TABLE_SIZE * TABLE_SIZE},
    {BY_COUNT, "log-log", 1},
    {BY_COUNT, "arctangent", 1},
    {BY_COUNT, "fourth-root", 1},
};

static const char *coloring_of(VkfFields *fields, const struct Method *method, double divisor) {
  if (method->basis == BY_DISTANCE || method->basis == BY_COUNT_IF_NEAR)
    return method->basis == BY_DISTANCE ? "steepness" : "fringe";
  /* Where an entry is some whole counts, a fraction that we lack need not spoil its edges. */
  gboolean hides_fraction = method == methods && vkf_kf_number(fields, "Smooth", 1) == 0 &&
                            divisor == floor(divisor) && vkf_kf_smooths_linearly(fields);
  return vkf_kf_number(fields, "Flat", 0) != 0 || hides_fraction ? "bands" : "smooth";
}

static void read_range(VkfFields *fields, const struct Method *method, double divisor, VkfKfOrbits orbits) {
  double cycles = method->scale / (TABLE_SIZE * divisor), unit = unit_steepness(fields, orbits);
  double period = method->basis == BY_DISTANCE ? 1 / unit : 1;
  if (fields->scene->transfer == VKF_TRANSFER_LINEAR) {
    period /= cycles;
    cycles = 1;
  }
  vkf_fields_set(fields, "cycles", cycles);
  if (method->basis == BY_RANGE)
    return;
  /* Its count is ours less 1. */
  double start = method->basis == BY_DISTANCE ? 0 : 1 + method->least;
  vkf_fields_set(fields, "color-start", start);
  vkf_fields_set(fields, "period", period);
  if (method->least > 0)
    vkf_scene_set(fields->scene, "color-lead", "0:0", NULL);
  if (method->most > 0)
    vkf_fields_set(fields, "color-end", method->most / unit);
  if (method->basis == BY_COUNT_IF_NEAR)
    vkf_fields_set(fields, "fringe-width", CLAMP(unit / (divisor * divisor), 1e-12, 1e12));
}

static void read_mapping(VkfFields *fields, VkfKfOrbits orbits) {
  VkfScene *scene = fields->scene;
  int index = vkf_fields_integer(fields, "ColorMethod", 0, 0, G_MAXINT);
  if (index >= (int)G_N_ELEMENTS(methods)) {
    vkf_import_warn(fields->import,
                    _("ColorMethod %d is left out; the colors follow the smooth count instead"), index);
    return;
  }
  const struct Method *method = &methods[index];
  double divisor = vkf_fields_number(fields, "IterDiv", 1, 1e-9, 1e9);
  vkf_scene_take(scene, NULL, VKF_KEYS_RANGE);
  vkf_scene_set(scene, "coloring", coloring_of(fields, method, divisor), NULL);
  vkf_scene_set(scene, "transfer", method->transfer, NULL);
  read_range(fields, method, divisor, orbits);
  scene->band_colors = 0;
  scene->reverse = FALSE;
  scene->offset = fmod(vkf_kf_number(fields, "ColorOffset", 0) / TABLE_SIZE, 1);
  scene->color_steps = vkf_kf_number(fields, "Smooth", 1) == 0 ? TABLE_SIZE : 0;
}

static void read_slopes(VkfFields *fields, VkfKfOrbits orbits) {
  if (vkf_kf_number(fields, "Slopes", 0) == 0) {
    if (fields->scene->relief_style == VKF_RELIEF_SLOPES)
      fields->scene->relief = 0;
    return;
  }
  fields->scene->relief_style = VKF_RELIEF_SLOPES;
  double ratio = vkf_kf_number(fields, "SlopeRatio", 20) / 100,
         width = vkf_kf_number(fields, "SlopePower", 50) * unit_slope(fields, orbits);
  fields->scene->relief = CLAMP(ratio, 0, 1);
  fields->scene->relief_width = CLAMP(width, 1e-4, 1000);
  /* Its angle is that of the shadows, and turns clockwise. */
  fields->scene->light_angle = remainder(180 - vkf_kf_number(fields, "SlopeAngle", 45), 360);
}

void vkf_kf_read_colors(VkfFields *fields, VkfKfOrbits orbits) {
  static const char *const left_out[] = {"MultiColor",         "TextureEnabled", "UseOpenGL",
                                         "ColorPhaseStrength", "InvTransition",  "TriangleInequalityAverage"};
  for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++)
    if (vkf_kf_number(fields, left_out[i], 0) != 0)
      vkf_import_warn(fields->import, _("the coloring effect %s is left out"), left_out[i]);
  g_autoptr(GArray) interior = read_color_list(fields, "InteriorColor");
  if (interior->len)
    fields->scene->interior = g_array_index(interior, VkfGradientStop, 0).color;
  g_autoptr(GArray) colors = read_color_list(fields, "Colors");
  if (colors->len || vkf_fields_text(fields, "ColorMethod", NULL))
    read_mapping(fields, orbits);
  read_slopes(fields, orbits);
  if (colors->len)
    vkf_fields_set_gradient(fields, stops_of(colors));
}
