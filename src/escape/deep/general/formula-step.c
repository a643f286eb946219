#include "escape/deep/general/formula-step.h"

/* Doubles that have lost more than this are computed again in high precision. */
enum { MOST_LOST_BITS = 18 };

void vkf_formula_step_init(VkfFormulaStep *self, const VkfProgram *program, const VkfPoint *pixel,
                           mpfr_prec_t bits) {
  *self = (VkfFormulaStep){program};
  vkf_machine_init(&self->machine, program, bits);
  vkf_machine_start(&self->machine, pixel->re, pixel->im);
  self->values = vkf_rough_new(&self->machine);
  vkf_error_bounds_init(&self->errors, program);
  vkf_error_bounds_start(&self->errors, self->values);
}

void vkf_formula_step_clear(VkfFormulaStep *self) {
  vkf_machine_clear(&self->machine);
  vkf_error_bounds_clear(&self->errors);
  g_free(self->values);
}

void vkf_formula_step_place(VkfFormulaStep *self, guint position, mpc_srcptr point) {
  self->position = position;
  self->steps = 0;
  vkf_machine_restart(&self->machine);
  if (point)
    vkf_machine_set(&self->machine, 0, point);
  for (int v = 0; v < self->program->variables; v++)
    self->values[self->program->state[v]] = vkf_complex_rounded(vkf_machine_variable(&self->machine, v));
}

static void assess(VkfFormulaStep *self) {
  int variables = self->program->variables;
  self->holds = self->values[self->body->holds].re != 0;
  self->bounds = vkf_error_bounds_of_step(&self->errors, self->body, self->values);
  vkf_map_of_step(self->map, self->program, self->body, self->values);
  self->slope = vkf_blocks_size(self->map, variables * variables);
  self->strain = vkf_wide(0, 0);
  self->cancelled_bits = 0;
  for (int v = 0; v < variables; v++) {
    const VkfNodeBound *next = &self->errors.nodes[self->body->next[v]];
    VkfWide slope = variables == 1 ? self->slope : vkf_wide(0, 0);
    for (int by = 0; variables > 1 && by < variables; by++)
      slope = vkf_wide_max(slope, vkf_wide_matrix_size(self->map[by * variables + v]));
    self->strain = vkf_wide_max(self->strain, vkf_wide_over(next->curve, slope));
    self->cancelled_bits = MAX(self->cancelled_bits, next->by_state.e - slope.e);
  }
}

void vkf_formula_step_look(VkfFormulaStep *self) {
  const VkfBody *body = self->body = vkf_program_body_at(self->program, self->position);
  vkf_machine_run(&self->machine, body, VKF_FOR_NEXT);
  vkf_rough_take(self->values, &self->machine, body->nodes[VKF_FOR_NEXT]);
  for (VkfPurpose purpose = VKF_FOR_TEST; purpose < VKF_PURPOSES; purpose++)
    vkf_rough_run(self->values, self->program, body->nodes[purpose]);
  assess(self);
  if (MAX(self->cancelled_bits, self->bounds.lost_bits) <= MOST_LOST_BITS)
    return;
  for (VkfPurpose purpose = VKF_FOR_TEST; purpose < VKF_PURPOSES; purpose++) {
    vkf_machine_run(&self->machine, body, purpose);
    vkf_rough_take(self->values, &self->machine, body->nodes[purpose]);
  }
  assess(self);
}

gboolean vkf_formula_step_advance(VkfFormulaStep *self) {
  self->position = vkf_program_position_after(self->program, self->position);
  self->steps++;
  vkf_rough_advance(self->values, self->program, self->body);
  return vkf_machine_advance(&self->machine, self->body);
}

VkfWideComplex vkf_formula_step_gap(const VkfFormulaStep *self, mpc_srcptr point) {
  mpc_t gap;
  mpc_init2(gap, DBL_MANT_DIG);
  mpc_sub(gap, vkf_machine_variable(&self->machine, 0), point, MPC_RNDNN);
  VkfWideComplex rounded = vkf_complex_rounded(gap);
  mpc_clear(gap);
  return rounded;
}
