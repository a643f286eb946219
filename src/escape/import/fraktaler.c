/* Fraktaler 3's parameter files (.f3.toml). */
#include "escape/import/fields.h"

#include "escape/import/hybrid.h"
#include "escape/import/toml.h"

#include <math.h>

static char *block_key(guint block, const char *name) {
  return g_strdup_printf("formula.%u.%s", block, name);
}

static int block_integer(VkfFields *fields, guint block, const char *name, int fallback, int min, int max) {
  g_autofree char *key = block_key(block, name);
  return vkf_fields_integer(fields, key, fallback, min, max);
}

static VkfTerm read_switches(VkfHybrid *hybrid, guint block) {
  static const char *const names[] = {"abs_x", "abs_y", "neg_x", "neg_y"};
  gboolean on[G_N_ELEMENTS(names)];
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    on[i] = block_integer(hybrid->fields, block, names[i], 0, 0, 1) != 0;
  return vkf_hybrid_raise(hybrid, vkf_term_fold(VKF_TERM_Z, on[0], on[1], on[2], on[3]),
                          block_integer(hybrid->fields, block, "power", 2, 1, VKF_HYBRID_MAX_POWER));
}

/* The factor of rot{degrees}, rounded at each operation as Fraktaler's floats are. */
static gboolean read_rotation(VkfHybrid *hybrid, const char *opcode, VkfTerm *factor) {
  if (!g_str_has_prefix(opcode, "rot{"))
    return FALSE;
  const char *digits = opcode + strlen("rot{");
  char *end = NULL;
  double degrees = g_ascii_strtod(digits, &end);
  if (end == digits || !g_str_equal(end, "}") || !(fabs(degrees) <= 1e9))
    return FALSE;
  float radians = (float)degrees * (float)G_PI / 180.0F;
  *factor = vkf_hybrid_number(hybrid, cosf(radians), sinf(radians));
  return TRUE;
}

static VkfTerm read_opcodes(VkfHybrid *hybrid, const char *key, const char *text) {
  g_auto(GStrv) opcodes = g_strsplit_set(text, " \t\r\n", -1);
  VkfTerm z = VKF_TERM_Z, stored = z, factor = z;
  char **at = opcodes;
  for (; *at && !g_str_equal(*at, "add") && !hybrid->fields->error; at++) {
    const char *op = *at;
    if (g_str_equal(op, "store")) {
      stored = z;
    } else if (g_str_equal(op, "mul")) {
      z = vkf_hybrid_combine(hybrid, z, '*', stored);
    } else if (g_str_equal(op, "sqr")) {
      z = vkf_hybrid_raise(hybrid, z, 2);
    } else if (g_strv_contains((const char *[]){"absx", "absy", "negx", "negy", NULL}, op)) {
      z = vkf_term_fold(z, g_str_equal(op, "absx"), g_str_equal(op, "absy"), g_str_equal(op, "negx"),
                        g_str_equal(op, "negy"));
    } else if (read_rotation(hybrid, op, &factor)) {
      z = vkf_hybrid_combine(hybrid, z, '*', factor);
    } else if (*op) {
      g_autofree char *shown = vkf_excerpt(op);
      vkf_fields_refuse(
          hybrid->fields,
          _("%s has '%s': expected store, mul, sqr, absx, absy, negx, negy, rot{degrees} or add"), key,
          shown);
    }
  }
  if (!at[0] || at[1])
    vkf_fields_refuse(hybrid->fields, _("%s must have add once, at its end"), key);
  return z;
}

static void read_formula(VkfFields *fields, guint blocks) {
  g_auto(VkfHybrid) hybrid;
  vkf_hybrid_init(&hybrid, fields);
  for (guint block = 0; block < blocks && !fields->error; block++) {
    g_autofree char *key = block_key(block, "opcodes");
    const char *opcodes = vkf_fields_text(fields, key, "");
    vkf_hybrid_add_step(
        &hybrid, *opcodes ? read_opcodes(&hybrid, key, opcodes) : read_switches(&hybrid, block), 1, FALSE);
  }
  vkf_hybrid_finish(&hybrid, "");
}

typedef struct {
  VkfFields fields;
  gboolean recognized, has_shader;
  guint blocks;
} FraktalerFile;

/* `rest` is what follows "formula" in a key, such as ".2.power". They come in the file's order. */
static void count_block(FraktalerFile *file, const char *rest) {
  char *end = NULL;
  guint64 block = *rest ? g_ascii_strtoull(rest + 1, &end, 10) : 0;
  if (!end || end == rest + 1 || *end != '.' || block > file->blocks)
    vkf_fields_refuse(&file->fields, _("each formula must be a block that begins with [[formula]]"));
  else
    file->blocks = MAX(file->blocks, (guint)block + 1);
}

static void add_field(void *data, const char *key, const char *value) {
  FraktalerFile *file = data;
  vkf_fields_add(&file->fields, key, value);
  g_autofree char *section = g_ascii_strdown(key, (gssize)strcspn(key, "."));
  file->recognized |= g_strv_contains(
      (const char *[]){"location", "bailout", "formula", "transform", "program", NULL}, section);
  file->has_shader |= g_str_equal(section, "colour") || g_str_equal(section, "postprocessing");
  if (g_str_equal(section, "formula"))
    count_block(file, key + strlen(section));
}

static void read_view(VkfFields *fields) {
  vkf_fields_copy(fields, "location.real", "0", "re");
  vkf_fields_copy(fields, "location.imag", "0", "im");
  vkf_fields_copy(fields, "location.zoom", "1", "zoom");
  fields->scene->flip = vkf_fields_integer(fields, "transform.reflect", 0, 0, 1);
  fields->scene->rotation = remainder(vkf_fields_number(fields, "transform.rotate", 0, -1e9, 1e9), 360) *
                            (fields->scene->flip ? -1 : 1);
  fields->scene->stretch_angle =
      remainder(vkf_fields_number(fields, "transform.stretch_angle", 0, -1e9, 1e9), 360);
  vkf_fields_set(fields, "stretch",
                 exp2(vkf_fields_number(fields, "transform.stretch_amount", 0, -1e9, 1e9) / 100));
  /* This one mirrors the finished picture. */
  fields->scene->flip ^= vkf_fields_integer(fields, "transform.vertical_flip", 0, 0, 1);
  if (vkf_fields_integer(fields, "transform.exponential_map", 0, 0, 1))
    vkf_fields_refuse(fields, _("it needs the exponential map, which vkfractal lacks"));
}

gboolean vkf_import_fraktaler(VkfImport *self, const char *text, GError **error) {
  FraktalerFile file = {vkf_fields_new(self)};
  VkfFields *fields = &file.fields;
  g_autofree char *problem = vkf_toml_read(text, add_field, &file);
  g_autofree char *shown = problem ? g_utf8_make_valid(problem, -1) : NULL;
  if (shown)
    vkf_fields_refuse(fields, _("this is not valid TOML: %s"), shown);
  if (!file.recognized)
    vkf_fields_refuse(fields, _("this is not a Fraktaler 3 file: it has no location, formula or bailout"));
  read_view(fields);
  read_formula(fields, MAX(file.blocks, 1));
  vkf_fields_copy(fields, "bailout.iterations", "1024", "iterations");
  double radius = vkf_fields_number(fields, "bailout.escape_radius", 625, 0, G_MAXDOUBLE);
  fields->scene->bailout = CLAMP(radius, 2, 10000);
  if (fields->scene->bailout != radius)
    vkf_import_warn(fields->import, _("its escape radius is brought into the range from 2 to 10000"));
  if (file.has_shader)
    vkf_import_warn(fields->import, _("its coloring shader and post-processing are left out"));
  return vkf_fields_finish(fields, error);
}
