#include "kind/import/import.h"

#include "base/number.h"
#include "image/gradient.h"

#include <math.h>

enum { MOST_PALETTE_COLORS = 4096 };

void vkf_import_warn(VkfImport *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(self->warnings, g_strdup_printf("%s: %s", self->name, text));
}

static char *find_in(const char *folder, const char *name) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *each = NULL; listing && (each = g_dir_read_name(listing));) {
    g_autofree char *path = g_ascii_strcasecmp(each, name) == 0 ? g_build_filename(folder, each, NULL) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
  }
  return NULL;
}

char *vkf_import_find_beside(VkfImport *self, const char *name, const char *extension, const char *folder) {
  /* Its folders were those of the author's machine. */
  g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "\\:", '/');
  const char *base = strrchr(lower, '/') ? strrchr(lower, '/') + 1 : lower;
  gboolean is_whole =
      g_str_has_suffix(base, extension) || (g_str_equal(extension, ".frm") && g_str_has_suffix(base, ".par"));
  g_autofree char *whole = g_strconcat(base, is_whole ? "" : extension, NULL);
  g_autofree char *own = g_path_get_dirname(self->file->path);
  g_autofree char *sibling = g_build_filename(own, "..", folder, NULL);
  char *path = find_in(own, whole);
  path = path ? path : find_in(sibling, whole);
  if (path && self->files)
    g_array_append_vals(self->files, &(VkfLoadedFile){g_strdup(path)}, 1);
  return path;
}

gboolean vkf_import_gradient(VkfImport *self, char *stops, GError **error) {
  g_autofree char *owned = stops;
  return vkf_scene_set(self->scene, "gradient", self->name, error) &&
         vkf_scene_set(self->scene, "gradient-stops", owned, error);
}

gboolean vkf_palette_add_line(GArray *colors, const char *line, guint number, int channels, GError **error) {
  VkfColor color = {{[3] = 1}};
  const char *at = line;
  for (int i = 0; i < channels; i++) {
    char *end = NULL;
    at += strspn(at, " \t");
    guint64 level = g_ascii_strtoull(at, &end, 10);
    /* Real files have 256 among the levels. */
    if (!g_ascii_isdigit(*at) || level > 256 || ((*end == '.' || *end == ',') && g_ascii_isdigit(end[1]))) {
      g_autofree char *shown = vkf_excerpt(line);
      return vkf_fail(error, VKF_ERROR_INPUT,
                      channels == 3
                          ? _("line %u: expected red, green and blue from 0 to 255, not '%s'")
                          : _("line %u: expected red, green, blue and alpha from 0 to 255, not '%s'"),
                      number, shown);
    }
    color.rgba[i] = (double)MIN(level, 255) / 255;
    at = end;
  }
  g_array_append_val(colors, color);
  return TRUE;
}

gboolean vkf_import_palette(VkfImport *self, const GArray *colors, GError **error) {
  if (colors->len < 2 || colors->len > MOST_PALETTE_COLORS)
    return vkf_fail(error, VKF_ERROR_INPUT, _("a palette needs 2 to %d lines of red, green and blue"),
                    MOST_PALETTE_COLORS);
  return vkf_import_gradient(
      self, vkf_gradient_text_from_colors((void *)colors->data, colors->len, (VkfBlend){0}), error);
}

char *vkf_all_digits(double value) {
  char digits[800]; /* a double has at most 767 */
  return g_strdup(value == 0 ? "0" : g_ascii_formatd(digits, sizeof digits, "%.770g", value));
}

char **vkf_split_lines(const char *text) {
  char **lines = g_strsplit_set(text, strchr(text, '\n') ? "\n" : "\r", -1);
  for (char **line = lines; *line; line++)
    g_strstrip(*line);
  return lines;
}

void vkf_fields_init(VkfFields *self) {
  *self = (VkfFields){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void vkf_fields_clear(VkfFields *self) {
  g_hash_table_unref(self->values);
  g_clear_error(&self->error);
}

void vkf_fields_refuse(VkfFields *self, const char *format, ...) {
  if (self->error)
    return;
  va_list arguments;
  va_start(arguments, format);
  self->error = g_error_new_valist(VKF_ERROR, VKF_ERROR_INPUT, format, arguments);
  va_end(arguments);
}

gboolean vkf_fields_finish(VkfFields *self, GError **error) {
  if (!self->error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&self->error));
  return FALSE;
}

void vkf_fields_add(VkfFields *self, const char *key, const char *value) {
  g_hash_table_insert(self->values, g_strstrip(g_ascii_strdown(key, -1)), g_strstrip(g_strdup(value)));
}

void vkf_fields_add_line(VkfFields *self, const char *line, guint number) {
  g_auto(GStrv) parts = g_strsplit(line, ":", 2);
  if (parts[0] && parts[1]) {
    vkf_fields_add(self, parts[0], parts[1]);
  } else if (parts[0] && !self->error) {
    g_autofree char *shown = vkf_excerpt(line);
    vkf_fields_refuse(self, _("line %u: expected 'key: value', not '%s'; is the file cut short?"), number,
                      shown);
  }
}

const char *vkf_fields_text(const VkfFields *self, const char *key, const char *fallback) {
  g_autofree char *lower = g_ascii_strdown(key, -1);
  const char *text = g_hash_table_lookup(self->values, lower);
  return text ? text : fallback;
}

double vkf_fields_number(VkfFields *self, const char *key, double fallback, double min, double max) {
  const char *text = vkf_fields_text(self, key, NULL);
  double thousands = NAN;
  g_autofree char *clean = text ? vkf_decimal_clean(text, &thousands) : NULL;
  double value = clean ? g_ascii_strtod(clean, NULL) : NAN;
  if (value >= min && value <= max && !(thousands >= min && thousands <= max))
    return value;
  if (text) {
    g_autofree char *shown = vkf_excerpt(text);
    g_autofree char *low = vkf_double_format(min);
    g_autofree char *high = vkf_double_format(max);
    vkf_fields_refuse(self, _("%s is '%s': expected a number from %s to %s, with a decimal point"), key,
                      shown, low, high);
  }
  return fallback;
}

int vkf_fields_integer(VkfFields *self, const char *key, int fallback, int min, int max) {
  double value = vkf_fields_number(self, key, fallback, min, max);
  if (value != floor(value))
    vkf_fields_refuse(self, _("%s must be a whole number"), key);
  return (int)value;
}

void vkf_fields_copy(VkfFields *self, const char *key, const char *fallback, VkfScene *scene,
                     const char *setting) {
  if (!self->error && !vkf_scene_set(scene, setting, vkf_fields_text(self, key, fallback), &self->error))
    g_prefix_error(&self->error, "%s: ", key);
}

void vkf_fields_set(VkfFields *self, VkfScene *scene, const char *setting, double value) {
  if (!self->error)
    vkf_scene_set_number(scene, setting, value, &self->error);
}

void vkf_fields_set_formula(VkfFields *self, VkfScene *scene, const char *code) {
  if (self->error)
    return;
  g_autoptr(GError) error = NULL;
  g_autoptr(VkfProgram) program = vkf_program_compile(code, NULL, &error);
  if (!program) {
    vkf_fields_refuse(self, _("its formula is too large: %s"), error->message);
    return;
  }
  const VkfFormula *named = program->rule.power ? vkf_formula_of_rule(program->rule) : NULL;
  if (named)
    vkf_fields_set(self, scene, "power", program->rule.power);
  vkf_scene_set(scene, named ? "formula" : "code", named ? named->choice.name : code, &self->error);
}
