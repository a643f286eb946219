/* One orbit of a typed formula, in high precision, with the derivative and the bounds of each step. */
#pragma once

#include "escape/deep/general/error-bounds.h"
#include "escape/deep/general/maps.h"

typedef struct {
  const VkfProgram *program; /* borrowed */
  VkfMachine machine;
  VkfWideComplex *values; /* one a node */
  VkfBounds bounds;
  guint position, steps;

  /* Of the step that was looked at. */
  const VkfBody *body;
  gboolean holds;
  VkfWideMatrix map[VKF_MAX_BLOCKS];
  VkfWide strain;     /* the most that a variable's curve is of its slope */
  VkfWide slope;      /* by the variables */
  int cancelled_bits; /* the most by which a variable's is smaller than its terms */
  VkfStepBounds step;
} VkfWalker;

void vkf_walker_init(VkfWalker *self, const VkfProgram *program, const VkfPoint *pixel, mpfr_prec_t bits);
void vkf_walker_clear(VkfWalker *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfWalker, vkf_walker_clear)

/* Starts again at `position`, with the first variable at `point`, if that is not NULL. */
void vkf_walker_place(VkfWalker *self, guint position, mpc_srcptr point);

/* Works out the next step without taking it. */
void vkf_walker_look(VkfWalker *self);

/* Takes the step that was looked at. FALSE if a variable has overflowed. */
gboolean vkf_walker_advance(VkfWalker *self);

static inline VkfWideComplex vkf_walker_variable(const VkfWalker *self, int variable) {
  return self->values[self->program->state[variable]];
}

/* The first variable less `point`, however close they are. */
VkfWideComplex vkf_walker_gap(const VkfWalker *self, mpc_srcptr point);
