/* Kalles Fraktaler's locations (.kfr) and palettes (.kfp). */
#include "io/import/import.h"

#include "fractal/abi.h"
#include "image/gradient.h"
#include "io/import/hybrid.h"
#include "scene/view.h"

#include <math.h>

enum { TABLE_SIZE = 1024, MANDELBAR = 4 };

static void read_lines(VkfFields *fields, const char *text) {
  static const char *const telling[] = {"Re",     "Im",          "Zoom",  "Iterations",
                                        "Colors", "FractalType", "Power", "IterDiv"};
  g_auto(GStrv) lines = vkf_split_lines(text);
  for (guint at = 0; lines[at]; at++)
    vkf_fields_add_line(fields, lines[at], at + 1);
  for (size_t i = 0; i < G_N_ELEMENTS(telling); i++)
    if (vkf_fields_text(fields, telling[i], NULL))
      return;
  vkf_fields_refuse(fields, _("this is not a Kalles Fraktaler file: it has neither a location nor colors"));
}

static double number(VkfFields *fields, const char *key, double fallback) {
  return vkf_fields_number(fields, key, fallback, -1e15, 1e15);
}

static void read_view(VkfImport *self, VkfFields *fields) {
  VkfScene *scene = self->scene;
  vkf_fields_copy(fields, "Re", "0", scene, "re");
  vkf_fields_copy(fields, "Im", "0", scene, "im");
  vkf_fields_copy(fields, "Zoom", "1", scene, "zoom");
  vkf_fields_copy(fields, "Iterations", "auto", scene, "iterations");
  /* It skews after rotating, and we before. Its angles turn the other way when the axis is mirrored. */
  scene->flip = number(fields, "ImagPointsUp", 0) == 0;
  double sense = scene->flip ? 1 : -1, rotation = number(fields, "RotateAngle", 0);
  scene->rotation = remainder(sense * rotation, 360);
  vkf_fields_set(fields, scene, "stretch", exp2(number(fields, "StretchAmount", 0)));
  if (scene->stretch != 1)
    scene->stretch_angle = remainder(sense * (number(fields, "StretchAngle", 0) - rotation), 360);
  if (number(fields, "Rotate", 0) != 0 || number(fields, "Ratio", 360) != 360)
    vkf_import_warn(self, _("the old Rotate and Ratio are ignored, as in current Kalles Fraktaler"));
  if (number(fields, "ExponentialMap", 0) != 0)
    vkf_fields_refuse(fields, _("it needs the exponential map, which vkfractal lacks"));
}

/* Its cubic Mandelbar is -conj(z)^3 + c, which is our tricorn turned by 45 degrees. */
static void turn_to_tricorn(VkfScene *scene) {
  mpfr_prec_t bits = vkf_view_bits(scene);
  g_auto(VkfPoint) theirs;
  g_auto(VkfPoint) ours;
  vkf_point_init(&theirs, scene->re, scene->im, bits);
  vkf_point_init(&ours, NULL, NULL, bits);
  mpfr_add(ours.re, theirs.re, theirs.im, MPFR_RNDN);
  mpfr_sub(ours.im, theirs.im, theirs.re, MPFR_RNDN);
  mpfr_sqrt_ui(theirs.re, 2, MPFR_RNDN);
  mpfr_div(ours.re, ours.re, theirs.re, MPFR_RNDN);
  mpfr_div(ours.im, ours.im, theirs.re, MPFR_RNDN);
  vkf_view_center_on(scene, &ours);
  scene->rotation -= 45;
}

static void refuse_piece(VkfHybrid *hybrid, const char *piece, const char *expected) {
  g_autofree char *shown = vkf_excerpt(piece);
  vkf_fields_refuse(hybrid->fields, _("HybridFormula has '%s': expected %s"), shown, expected);
}

/* `min` if it is refused. */
static int read_whole(VkfHybrid *hybrid, char *text, const char *what, int min, int max) {
  gint64 value = min;
  if (!g_ascii_string_to_signed(g_strstrip(text), 10, min, max, &value, NULL)) {
    g_autofree char *expected = g_strdup_printf(_("%s, a whole number from %d to %d"), what, min, max);
    refuse_piece(hybrid, text, expected);
  }
  return (int)value;
}

static double read_factor(VkfHybrid *hybrid, char *text) {
  char *end = NULL;
  double value = g_ascii_strtod(g_strstrip(text), &end);
  if (end > text && !*end && isfinite(value))
    return value;
  refuse_piece(hybrid, text, _("a factor, with a decimal point"));
  return 0;
}

/* abs_x,abs_y,neg_x,neg_y,power,a_re,a_im */
static VkfTerm read_operator(VkfHybrid *hybrid, const char *text, VkfTerm z) {
  enum { SWITCHES = 4, POWER = SWITCHES, RE, IM, COUNT };
  g_auto(GStrv) words = g_strsplit(text, ",", COUNT + 1);
  if (g_strv_length(words) != COUNT) {
    refuse_piece(hybrid, text, _("seven numbers with commas between them"));
    return z;
  }
  gboolean on[SWITCHES];
  for (int i = 0; i < SWITCHES; i++)
    on[i] = read_whole(hybrid, words[i], _("a switch"), 0, 1) != 0;
  z = vkf_hybrid_raise(hybrid, vkf_term_fold(z, on[0], on[1], on[2], on[3]),
                       read_whole(hybrid, words[POWER], _("a power"), 0, VKF_HYBRID_MAX_POWER));
  double re = read_factor(hybrid, words[RE]), im = read_factor(hybrid, words[IM]);
  return vkf_hybrid_combine(hybrid, vkf_hybrid_number(hybrid, re, im), '*', z);
}

/* operator;operator;mode */
static VkfTerm read_hybrid_line(VkfHybrid *hybrid, const char *text, VkfTerm z) {
  g_auto(GStrv) parts = g_strsplit(text, ";", 4);
  if (g_strv_length(parts) != 3) {
    refuse_piece(hybrid, text, _("operator;operator;mode"));
    return z;
  }
  VkfTerm one = read_operator(hybrid, parts[0], z), two = read_operator(hybrid, parts[1], z);
  return vkf_hybrid_combine(hybrid, one, "+-*/"[read_whole(hybrid, parts[2], _("a mode"), 0, 3)], two);
}

/* repeats|line|line... */
static void read_stanza(VkfHybrid *hybrid, const char *text, gboolean starts_loop) {
  g_auto(GStrv) parts = g_strsplit(text, "|", -1);
  if (g_strv_length(parts) < 2) {
    refuse_piece(hybrid, text, _("repeats|line"));
    return;
  }
  int repeats = read_whole(hybrid, parts[0], _("the repeats"), 1, G_MAXINT);
  VkfTerm z = VKF_TERM_Z;
  for (char **line = parts + 1; *line && !hybrid->fields->error; line++)
    z = read_hybrid_line(hybrid, *line, z);
  vkf_hybrid_add_step(hybrid, z, repeats, starts_loop);
}

/* loop/stanza/stanza... */
static void read_hybrid(VkfFields *fields, VkfScene *scene) {
  const char *text = vkf_fields_text(fields, "HybridFormula", NULL);
  if (!text)
    return; /* its default is ours, z^2 + c */
  g_auto(VkfHybrid) hybrid;
  vkf_hybrid_init(&hybrid, fields);
  g_auto(GStrv) parts = g_strsplit(text, "/", -1);
  int stanzas = (int)g_strv_length(parts) - 1;
  if (stanzas < 1) {
    refuse_piece(&hybrid, text, _("loop/stanza"));
    return;
  }
  int loop = read_whole(&hybrid, parts[0], _("the stanza that starts the loop"), 0, stanzas - 1);
  for (int i = 0; i < stanzas && !fields->error; i++)
    read_stanza(&hybrid, parts[i + 1], i == loop);
  vkf_hybrid_finish(&hybrid, scene);
}

static void read_type(VkfFields *fields, VkfScene *scene) {
  static const char *const formulas[] = {"mandelbrot",
                                         "burning-ship",
                                         "buffalo",
                                         "celtic",
                                         "tricorn",
                                         "tricorn-celtic",
                                         "perpendicular-mandelbrot",
                                         "perpendicular-burning-ship",
                                         "perpendicular-celtic",
                                         "perpendicular-buffalo"};
  int type = vkf_fields_integer(fields, "FractalType", 0, 0, G_MAXINT);
  vkf_fields_copy(fields, "Power", "2", scene, "power");
  int power = scene->power;
  if (type >= (int)G_N_ELEMENTS(formulas) || (type > MANDELBAR && power > 2) ||
      (type == MANDELBAR && power > 3 && power % 2))
    vkf_fields_refuse(fields, _("it needs FractalType %d with Power %d, a formula that vkfractal lacks"),
                      type, power);
  if (fields->error)
    return;
  vkf_scene_set(scene, "formula", formulas[type], NULL);
  if (type == MANDELBAR && power == 3)
    turn_to_tricorn(scene);
}

static void read_formula(VkfFields *fields, VkfScene *scene) {
  if (number(fields, "SeedR", 0) != 0 || number(fields, "SeedI", 0) != 0)
    vkf_fields_refuse(fields, _("it needs a seed other than zero (SeedR, SeedI), which vkfractal lacks"));
  if (number(fields, "UseHybridFormula", 0) != 0)
    read_hybrid(fields, scene);
  else
    read_type(fields, scene);
}

static void read_bailout(VkfImport *self, VkfFields *fields) {
  enum { HIGH, TWO, LOW, CUSTOM };
  /* Older files say it with their smoothing method. */
  int preset =
      vkf_fields_integer(fields, "BailoutRadiusPreset", number(fields, "SmoothMethod", 0) == 1, HIGH, CUSTOM);
  double radius = preset == CUSTOM ? number(fields, "BailoutRadiusCustom", 2) : preset == HIGH ? 10000 : 2;
  self->scene->bailout = CLAMP(radius, 2, 10000);
  if (self->scene->bailout != radius || (preset == LOW && number(fields, "Power", 2) > 2) ||
      number(fields, "BailoutNormPreset", 1) != 1 || number(fields, "real", 1) != 1 ||
      number(fields, "imag", 1) != 1)
    vkf_import_warn(self, _("its special escape test is replaced by a circle, so the bands' shapes differ"));
}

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

/* The table's index is f(count) / IterDiv + ColorOffset. */
static void read_mapping(VkfImport *self, VkfFields *fields) {
  static const int transfers[] = {VKF_TRANSFER_LINEAR, VKF_TRANSFER_SQUARE_ROOT, VKF_TRANSFER_CUBE_ROOT,
                                  VKF_TRANSFER_LOG};
  VkfScene *scene = self->scene;
  int method = vkf_fields_integer(fields, "ColorMethod", 0, 0, G_MAXINT);
  if (method >= (int)G_N_ELEMENTS(transfers)) {
    vkf_import_warn(self, _("ColorMethod %d is left out; the colors follow the smooth count instead"),
                    method);
    return;
  }
  gboolean banded = number(fields, "Smooth", 1) == 0 || number(fields, "Flat", 0) != 0;
  double span = TABLE_SIZE * vkf_fields_number(fields, "IterDiv", 1, 1e-9, 1e5);
  vkf_scene_set(scene, "coloring", banded ? "bands" : "smooth", NULL);
  scene->reverse = FALSE;
  vkf_scene_set(scene, "transfer",
                vkf_settings_find(&vkf_scene_settings, "transfer")->choices[transfers[method]].name, NULL);
  gboolean linear = scene->transfer == VKF_TRANSFER_LINEAR, log = scene->transfer == VKF_TRANSFER_LOG;
  vkf_fields_set(fields, scene, "color-start", log);
  vkf_fields_set(fields, scene, "period", linear ? span : 1);
  vkf_fields_set(fields, scene, "cycles", linear ? 1 : (log ? G_LN2 : 1) / span);
  scene->offset = fmod(number(fields, "ColorOffset", 0) / TABLE_SIZE, 1);
}

static gboolean read_colors(VkfImport *self, VkfFields *fields, GError **error) {
  static const char *const left_out[] = {"Slopes", "MultiColor", "TextureEnabled", "UseOpenGL",
                                         "ColorPhaseStrength"};
  for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++)
    if (number(fields, left_out[i], 0) != 0)
      vkf_import_warn(self, _("the coloring effect %s is left out"), left_out[i]);
  g_autoptr(GArray) interior = read_color_list(fields, "InteriorColor");
  if (interior->len)
    self->scene->interior = g_array_index(interior, VkfGradientStop, 0).color;
  g_autoptr(GArray) stops = read_color_list(fields, "Colors");
  if (stops->len)
    read_mapping(self, fields);
  return vkf_fields_finish(fields, error) &&
         (!stops->len || vkf_import_gradient(
                             self, vkf_gradient_text((void *)stops->data, stops->len, (VkfBlend){0}), error));
}

gboolean vkf_import_kf(VkfImport *self, const char *text, GError **error) {
  g_auto(VkfFields) fields;
  vkf_fields_init(&fields);
  read_lines(&fields, text);
  if (vkf_fields_text(&fields, "Re", NULL) && !vkf_fields_text(&fields, "Zoom", NULL)) {
    /* Zoom follows the coordinates, which are most of a deep file. */
    g_autofree char *copy = g_strchomp(g_strdup(text));
    const char *last_line = strrchr(copy, '\n') ? strrchr(copy, '\n') + 1 : copy;
    if (strlen(copy) == strlen(text) &&
        (g_str_has_prefix(last_line, "Re:") || g_str_has_prefix(last_line, "Im:")))
      vkf_fields_refuse(&fields, _("the file is cut short: it ends within the coordinates"));
  }
  read_view(self, &fields);
  if (!self->scene->re || !self->scene->im || !self->scene->zoom)
    vkf_fields_refuse(&fields, _("Re, Im and Zoom must be numbers"));
  read_formula(&fields, self->scene);
  read_bailout(self, &fields);
  return read_colors(self, &fields, error);
}

gboolean vkf_import_kf_palette(VkfImport *self, const char *text, GError **error) {
  g_auto(VkfFields) fields;
  vkf_fields_init(&fields);
  read_lines(&fields, text);
  if (!*vkf_fields_text(&fields, "Colors", ""))
    vkf_fields_refuse(&fields, _("this palette has no Colors"));
  return read_colors(self, &fields, error);
}
