/* One step of any formula in high precision, with its derivative and its bounds. It moves along an orbit. */
#pragma once

#include "escape/deep/general/error-bounds.h"
#include "escape/deep/general/maps.h"

typedef struct {
  const VkfProgram *program; /* borrowed */
  VkfMachine machine;
  VkfWideComplex *values; /* one a node */
  VkfErrorBounds errors;
  guint position, steps;

  /* Of the step that was looked at. */
  const VkfBody *body;
  gboolean holds;
  VkfWideMatrix map[VKF_MAX_BLOCKS];
  VkfWide strain;     /* the most that a variable's curve is of its slope */
  VkfWide slope;      /* by the variables */
  int cancelled_bits; /* the most by which a variable's is smaller than its terms */
  VkfStepBounds bounds;
} VkfFormulaStep;

void vkf_formula_step_init(VkfFormulaStep *self, const VkfProgram *program, const VkfPoint *pixel,
                           mpfr_prec_t bits);
void vkf_formula_step_clear(VkfFormulaStep *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfFormulaStep, vkf_formula_step_clear)

/* Starts again at `position`, with the first variable at `point`, if that is not NULL. */
void vkf_formula_step_place(VkfFormulaStep *self, guint position, mpc_srcptr point);

/* Works out the next step without taking it. */
void vkf_formula_step_look(VkfFormulaStep *self);

/* Takes the step that was looked at. FALSE if a variable has overflowed. */
gboolean vkf_formula_step_advance(VkfFormulaStep *self);

static inline VkfWideComplex vkf_formula_step_variable(const VkfFormulaStep *self, int variable) {
  return self->values[self->program->state[variable]];
}

/* The first variable less `point`, however close they are. */
VkfWideComplex vkf_formula_step_gap(const VkfFormulaStep *self, mpc_srcptr point);
