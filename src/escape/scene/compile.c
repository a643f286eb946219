#include "escape/scene/compile.h"

#include "base/number.h"
#include "formula/tokens.h"

char *vkf_scene_code(const VkfScene *self) {
  const VkfFormula *formula = vkf_scene_formula(self);
  return formula->code ? vkf_formula_code(formula, self->power) : g_strdup(self->code);
}

static void bind_doubles(VkfProgram *program, VkfInput input, double re, double im) {
  g_autofree char *re_text = vkf_double_format(re);
  g_autofree char *im_text = vkf_double_format(im);
  vkf_program_bind(program, input, re_text, im_text);
}

static void bind_inputs(const VkfScene *self, VkfProgram *program) {
  for (int i = 0; i < VKF_PARAMETERS; i++)
    vkf_program_bind(program, VKF_INPUT_P1 + i, self->parameters[i][0], self->parameters[i][1]);
  vkf_program_bind(program, VKF_INPUT_JULIA_C, self->julia_re, self->julia_im);
  bind_doubles(program, VKF_INPUT_IS_MANDELBROT, !vkf_scene_has_julia_c(self), 0);
  bind_doubles(program, VKF_INPUT_BAILOUT, self->bailout, 0);
}

void vkf_scene_bind_limit(const VkfScene *self, VkfProgram *program) {
  const int usual_limit = 1024;
  for (; program; program = program->colors)
    bind_doubles(program, VKF_INPUT_LIMIT, self->iterations ? self->iterations : usual_limit, 0);
}

VkfProgram *vkf_scene_program(const VkfScene *self) {
  g_autofree char *code = vkf_scene_code(self);
  VkfProgram *program = vkf_program_compile(code, NULL, NULL);
  bind_inputs(self, program);
  if (vkf_scene_formula(self)->has_q)
    bind_doubles(program, VKF_INPUT_P1, self->phoenix_re, self->phoenix_im);
  if (vkf_scene_has_color_code(self)) {
    program->colors = vkf_program_compile_colors(self->color_code, NULL);
    bind_inputs(self, program->colors);
  }
  vkf_scene_bind_limit(self, program);
  return program;
}

VkfRule vkf_scene_rule(const VkfScene *self) {
  g_autoptr(VkfProgram) program = vkf_scene_program(self);
  return program->rule;
}

/* The text for q: the first parameter that color code leaves free, which gets its value, or else the value.
 */
static char *spell_q(VkfScene *self) {
  g_autofree char *re = vkf_double_format(self->phoenix_re);
  g_autofree char *im = vkf_double_format(self->phoenix_im);
  for (int i = 0; i < VKF_PARAMETERS; i++) {
    g_autofree char *name = g_strdup_printf("p%d", i + 1);
    if (self->color_code && vkf_code_mentions(self->color_code, name))
      continue;
    for (int part = 0; part < 2; part++) {
      g_free(self->parameters[i][part]);
      self->parameters[i][part] = g_strdup(part ? im : re);
    }
    return g_steal_pointer(&name);
  }
  return g_strdup_printf("(%s, %s)", re, im);
}

void vkf_scene_edit_as_code(VkfScene *self) {
  g_autofree char *named = vkf_scene_code(self);
  g_autoptr(GString) code = g_string_new(named);
  if (vkf_scene_formula(self)->has_q) {
    g_autofree char *q = spell_q(self);
    g_string_replace(code, "p1", q, 0);
  }
  self->julia = vkf_scene_has_julia_c(self);
  vkf_scene_set(self, "code", code->str, NULL);
}
