#include "scene/compile.h"

#include "base/number.h"

char *vkf_scene_code(const VkfScene *self) {
  const VkfFormula *formula = vkf_scene_formula(self);
  return formula->code ? vkf_formula_code(formula, self->power) : g_strdup(self->code);
}

static void bind_doubles(VkfProgram *program, VkfInput input, double re, double im) {
  g_autofree char *re_text = vkf_double_format(re);
  g_autofree char *im_text = vkf_double_format(im);
  vkf_program_bind(program, input, re_text, im_text);
}

VkfProgram *vkf_scene_program(const VkfScene *self) {
  const int usual_limit = 1024;
  g_autofree char *code = vkf_scene_code(self);
  VkfProgram *program = vkf_program_compile(code, NULL, NULL);
  if (vkf_scene_has_color_code(self))
    program->colors = vkf_program_compile_colors(self->color_code, NULL);
  for (int i = 0; i < VKF_PARAMETERS; i++)
    vkf_program_bind(program, VKF_INPUT_P1 + i, self->parameters[i][0], self->parameters[i][1]);
  if (vkf_scene_formula(self)->has_q)
    bind_doubles(program, VKF_INPUT_P1, self->phoenix_re, self->phoenix_im);
  vkf_program_bind(program, VKF_INPUT_JULIA_C, self->julia_re, self->julia_im);
  bind_doubles(program, VKF_INPUT_IS_MANDELBROT, !vkf_scene_has_julia_c(self), 0);
  bind_doubles(program, VKF_INPUT_LIMIT, self->iterations ? self->iterations : usual_limit, 0);
  bind_doubles(program, VKF_INPUT_BAILOUT, self->bailout, 0);
  return program;
}

VkfRule vkf_scene_rule(const VkfScene *self) {
  g_autoptr(VkfProgram) program = vkf_scene_program(self);
  return program->rule;
}

void vkf_scene_edit_as_code(VkfScene *self) {
  g_autofree char *code = vkf_scene_code(self);
  if (vkf_scene_formula(self)->has_q) {
    vkf_scene_set_number(self, "p1-re", self->phoenix_re, NULL);
    vkf_scene_set_number(self, "p1-im", self->phoenix_im, NULL);
  }
  self->julia = vkf_scene_has_julia_c(self);
  vkf_scene_set(self, "code", code, NULL);
}
