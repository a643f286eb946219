/* Fraktaler 3's parameter files (.f3.toml). */
#include "io/import/import.h"

#include "fractal/abi.h"
#include "io/import/toml.h"

#include <math.h>

/* A list of Fraktaler's operations, reduced to folds around a power. */
typedef struct {
  unsigned folds;
  int power, stored_power;
  gboolean negated, stored, added, foreign;
} Program;

static void apply_fold(Program *self, const char *op) {
  gboolean raised = self->power > 1;
  /* Anything else would make the stored z another number, or fold between two powers. */
  self->foreign |= self->stored && !raised;
  self->stored = FALSE;
  self->stored_power = raised ? -1 : 0;
  if (g_str_equal(op, "absx") && !raised) {
    self->folds = (self->folds ^ (self->negated ? VKF_FOLD_CONJUGATE : 0)) | VKF_FOLD_X;
    self->negated = FALSE;
  } else if (g_str_equal(op, "absy") && !raised) {
    self->folds =
        (self->folds & ~(unsigned)VKF_FOLD_CONJUGATE) | VKF_FOLD_Y | (self->negated ? VKF_FOLD_CONJUGATE : 0);
  } else if (g_str_equal(op, "absx")) {
    self->folds |= VKF_FOLD_REAL;
  } else if (g_str_equal(op, "absy")) {
    self->folds |= VKF_FOLD_IMAGINARY;
  } else if (g_str_equal(op, "negy") && !(self->folds & VKF_FOLD_IMAGINARY)) {
    self->folds ^= VKF_FOLD_CONJUGATE;
  } else if (g_str_equal(op, "negx") && !raised) {
    /* (-x, y) is minus the conjugate, and an even power drops the minus. */
    self->folds ^= VKF_FOLD_CONJUGATE;
    self->negated = !self->negated;
  } else {
    self->foreign = TRUE;
  }
}

static void apply(Program *self, const char *op) {
  gboolean squares = g_str_equal(op, "sqr"), multiplies = g_str_equal(op, "mul"),
           stores = g_str_equal(op, "store");
  /* With no store before it, mul takes the z that the step began with. */
  if (multiplies && self->stored_power == 0 && !self->folds && !self->negated) {
    self->stored = TRUE;
    self->stored_power = 1;
  }
  self->foreign |= self->added || self->power > 1000 ||
                   ((squares || multiplies || stores) && self->stored_power < 0) ||
                   (multiplies && !self->stored);
  if (self->foreign)
    return;
  if (squares || multiplies) {
    self->power += squares ? self->power : self->stored_power;
  } else if (stores) {
    self->stored = TRUE;
    self->stored_power = self->power;
  } else if (g_str_equal(op, "add")) {
    self->added = TRUE;
  } else {
    apply_fold(self, op);
  }
}

static Program read_program(VkfFields *fields) {
  static const char *const switches[][2] = {{"formula.0.abs_x", "absx"},
                                            {"formula.0.abs_y", "absy"},
                                            {"formula.0.neg_x", "negx"},
                                            {"formula.0.neg_y", "negy"}};
  Program program = {.power = 1};
  g_auto(GStrv) ops = g_strsplit_set(vkf_fields_text(fields, "formula.0.opcodes", ""), " \t\r\n", -1);
  for (char **op = ops; *op; op++)
    if (**op)
      apply(&program, *op);
  if (*ops)
    return program;
  for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
    if (vkf_fields_integer(fields, switches[i][0], 0, 0, 1))
      apply(&program, switches[i][1]);
  program.power = vkf_fields_integer(fields, "formula.0.power", 2, 1, G_MAXINT);
  program.added = TRUE;
  return program;
}

static void read_formula(VkfFields *fields, VkfScene *scene) {
  Program program = read_program(fields);
  if (program.folds & VKF_FOLD_IMAGINARY)
    program.folds &= ~(unsigned)VKF_FOLD_CONJUGATE;
  vkf_fields_set(fields, scene, "power", program.foreign ? 2 : program.power);
  gboolean known = program.added && !program.foreign && !(program.negated && program.power % 2);
  const VkfFormula *formula = known ? vkf_formula_of_rule((VkfRule){program.folds}) : NULL;
  if (formula)
    vkf_scene_set(scene, "formula", formula->choice.name, NULL);
  else
    vkf_fields_refuse(fields, _("it needs a formula that vkfractal lacks"));
}

typedef struct {
  VkfFields fields;
  gboolean recognized, has_shader;
} Reading;

static void add_field(void *data, const char *key, const char *value) {
  Reading *reading = data;
  vkf_fields_add(&reading->fields, key, value);
  g_autofree char *section = g_ascii_strdown(key, (gssize)strcspn(key, "."));
  reading->recognized |= g_strv_contains(
      (const char *[]){"location", "bailout", "formula", "transform", "program", NULL}, section);
  reading->has_shader |= g_str_equal(section, "colour") || g_str_equal(section, "postprocessing");
  if (g_str_equal(section, "formula") && g_ascii_strncasecmp(key, "formula.0.", strlen("formula.0.")) != 0)
    vkf_fields_refuse(&reading->fields, _("it needs a hybrid of several formulas, which vkfractal lacks"));
}

static void read_view(VkfFields *fields, VkfScene *scene) {
  vkf_fields_copy(fields, "location.real", "0", scene, "re");
  vkf_fields_copy(fields, "location.imag", "0", scene, "im");
  vkf_fields_copy(fields, "location.zoom", "1", scene, "zoom");
  scene->flip = vkf_fields_integer(fields, "transform.reflect", 0, 0, 1);
  scene->rotation =
      remainder(vkf_fields_number(fields, "transform.rotate", 0, -1e9, 1e9), 360) * (scene->flip ? -1 : 1);
  scene->stretch_angle = remainder(vkf_fields_number(fields, "transform.stretch_angle", 0, -1e9, 1e9), 360);
  vkf_fields_set(fields, scene, "stretch",
                 exp2(vkf_fields_number(fields, "transform.stretch_amount", 0, -1e9, 1e9) / 100));
  /* This one mirrors the finished picture. */
  scene->flip ^= vkf_fields_integer(fields, "transform.vertical_flip", 0, 0, 1);
  if (vkf_fields_integer(fields, "transform.exponential_map", 0, 0, 1))
    vkf_fields_refuse(fields, _("it needs the exponential map, which vkfractal lacks"));
}

gboolean vkf_import_fraktaler(VkfImport *self, const char *text, GError **error) {
  Reading reading = {0};
  VkfFields *fields = &reading.fields;
  vkf_fields_init(fields);
  g_autofree char *problem = vkf_toml_read(text, add_field, &reading);
  g_autofree char *shown = problem ? g_utf8_make_valid(problem, -1) : NULL;
  if (shown)
    vkf_fields_refuse(fields, _("this is not valid TOML: %s"), shown);
  if (!reading.recognized)
    vkf_fields_refuse(fields, _("this is not a Fraktaler 3 file: it has no location, formula or bailout"));
  read_view(fields, self->scene);
  read_formula(fields, self->scene);
  vkf_fields_copy(fields, "bailout.iterations", "1024", self->scene, "iterations");
  double radius = vkf_fields_number(fields, "bailout.escape_radius", 625, 0, G_MAXDOUBLE);
  self->scene->bailout = CLAMP(radius, 2, 10000);
  if (self->scene->bailout != radius)
    vkf_import_warn(self, _("its escape radius is brought into the range from 2 to 10000"));
  if (reading.has_shader)
    vkf_import_warn(self, _("its coloring shader and post-processing are left out"));
  gboolean read = vkf_fields_finish(fields, error);
  vkf_fields_clear(fields);
  return read;
}
