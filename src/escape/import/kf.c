/* Kalles Fraktaler's locations (.kfr) and palettes (.kfp). */
#include "escape/import/kf.h"

#include "escape/scene/compile.h"

#include <math.h>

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

static void read_view(VkfFields *fields) {
  static const char *const place[] = {"Re", "Im", "Zoom"};
  for (size_t i = 0; i < G_N_ELEMENTS(place); i++)
    if (!vkf_fields_text(fields, place[i], NULL))
      vkf_import_warn(fields->import, _("it has no %s, so it may show another place"), place[i]);
  VkfScene *scene = fields->scene;
  vkf_fields_copy(fields, "Re", "0", "re");
  vkf_fields_copy(fields, "Im", "0", "im");
  vkf_fields_copy(fields, "Zoom", "1", "zoom");
  vkf_fields_copy(fields, "Iterations", "auto", "iterations");
  /* It skews after rotating, and we before. Its angles turn the other way when the axis is mirrored. */
  scene->flip = vkf_kf_number(fields, "ImagPointsUp", 0) == 0;
  double sense = scene->flip ? 1 : -1, rotation = vkf_kf_number(fields, "RotateAngle", 0);
  scene->rotation = remainder(sense * rotation, 360);
  vkf_fields_set(fields, "stretch", exp2(vkf_kf_number(fields, "StretchAmount", 0)));
  if (scene->stretch != 1)
    scene->stretch_angle = remainder(sense * (vkf_kf_number(fields, "StretchAngle", 0) - rotation), 360);
  if (vkf_kf_number(fields, "Rotate", 0) != 0 || vkf_kf_number(fields, "Ratio", 360) != 360)
    vkf_import_warn(fields->import,
                    _("the old Rotate and Ratio are ignored, as in current Kalles Fraktaler"));
  if (vkf_kf_number(fields, "ExponentialMap", 0) != 0)
    vkf_fields_refuse(fields, _("it needs the exponential map, which vkfractal lacks"));
}

void vkf_kf_copy_parameter(VkfFields *fields, const char *re_key, const char *im_key, double usual_re,
                           const char *name) {
  const double parts[] = {vkf_kf_number(fields, re_key, usual_re), vkf_kf_number(fields, im_key, 0)};
  for (int i = 0; i < 2; i++) {
    g_autofree char *key = g_strconcat(name, i ? "-im" : "-re", NULL);
    g_autofree char *digits = vkf_all_digits(parts[i]);
    vkf_fields_set_text(fields, key, digits);
  }
}

/* For a formula that is no built-in type. */
static VkfKfOrbits orbits_of(const VkfScene *scene) {
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  return (VkfKfOrbits){MAX(vkf_program_body(program, program->bodies->len - 1)->degree, 2)};
}

static VkfKfOrbits read_formula(VkfFields *fields) {
  gboolean has_seed = vkf_kf_number(fields, "SeedR", 0) != 0 || vkf_kf_number(fields, "SeedI", 0) != 0;
  const char *start = has_seed ? "z = p2:\n" : "";
  vkf_kf_copy_parameter(fields, "SeedR", "SeedI", 0, "p2");
  if (vkf_kf_number(fields, "UseHybridFormula", 0) == 0)
    return vkf_kf_read_type(fields, start);
  vkf_kf_read_hybrid(fields, start);
  return orbits_of(fields->scene);
}

static void read_bailout(VkfFields *fields, VkfKfOrbits orbits) {
  enum { HIGH, TWO, LOW, CUSTOM };
  /* Older files say it with their smoothing method. */
  int preset = vkf_fields_integer(fields, "BailoutRadiusPreset",
                                  vkf_fields_integer(fields, "SmoothMethod", HIGH, HIGH, LOW), HIGH, CUSTOM);
  double radius = preset == CUSTOM ? vkf_kf_number(fields, "BailoutRadiusCustom", 2)
                  : preset == HIGH ? 10000
                                   : 2;
  fields->scene->bailout = CLAMP(radius, 2, 10000);
  if (fields->scene->bailout != radius || (preset == LOW && orbits.power > 2) ||
      vkf_kf_number(fields, "BailoutNormPreset", 1) != 1 || vkf_kf_number(fields, "real", 1) != 1 ||
      vkf_kf_number(fields, "imag", 1) != 1)
    vkf_import_warn(fields->import,
                    _("its special escape test is replaced by a circle, so the bands' shapes differ"));
}

static void warn_of_counts(VkfFields *fields, VkfKfOrbits orbits) {
  gboolean shows_fraction =
      vkf_scene_coloring(fields->scene)->value != VKF_VALUE_COUNT || fields->scene->relief > 0;
  if (orbits.converges)
    vkf_import_warn(
        fields->import,
        _("its orbits stop once a step is under 1e-4, not 1e-12, so the counts and colors differ"));
  else if (shows_fraction && vkf_kf_smooths_linearly(fields))
    vkf_import_warn(fields->import,
                    _("its linear smoothing is replaced by the logarithmic one, so colors shift by up "
                      "to a count"));
}

gboolean vkf_import_kf(VkfImport *self, const char *text, GError **error) {
  VkfFields fields = vkf_fields_new(self);
  read_lines(&fields, text);
  if (vkf_fields_text(&fields, "Re", NULL) && !vkf_fields_text(&fields, "Zoom", NULL)) {
    /* Zoom follows the coordinates, which are most of a deep file. */
    g_autofree char *copy = g_strchomp(g_strdup(text));
    const char *last_line = strrchr(copy, '\n') ? strrchr(copy, '\n') + 1 : copy;
    if (strlen(copy) == strlen(text) &&
        (g_str_has_prefix(last_line, "Re:") || g_str_has_prefix(last_line, "Im:")))
      vkf_fields_refuse(&fields, _("the file is cut short: it ends within the coordinates"));
  }
  read_view(&fields);
  if (!fields.scene->re || !fields.scene->im || !fields.scene->zoom)
    vkf_fields_refuse(&fields, _("Re, Im and Zoom must be numbers"));
  VkfKfOrbits orbits = read_formula(&fields);
  read_bailout(&fields, orbits);
  vkf_kf_read_colors(&fields, orbits);
  warn_of_counts(&fields, orbits);
  return vkf_fields_finish(&fields, error);
}

gboolean vkf_import_kf_palette(VkfImport *self, const char *text, GError **error) {
  VkfFields fields = vkf_fields_new(self);
  read_lines(&fields, text);
  if (!*vkf_fields_text(&fields, "Colors", ""))
    vkf_fields_refuse(&fields, _("this palette has no Colors"));
  vkf_kf_read_colors(&fields, orbits_of(fields.scene));
  return vkf_fields_finish(&fields, error);
}
