/* How far a step of a typed formula can be trusted: bounds that follow its nodes from their values. */
#pragma once

#include "formula/rough.h"

/* Of one node. None of them allows for terms that cancel. */
typedef struct {
  VkfWide size;
  VkfWide by_state, by_pixel; /* its slopes */
  VkfWide curve;              /* half its second derivative by the variables */
  VkfWide noise;              /* its error, over that of one rounding */
} VkfBound;

/* Each is one over an offset: of the variables, and of the pixel. */
typedef struct {
  VkfWide of_state, of_pixel;
} VkfLimit;

typedef struct {
  VkfBound next;    /* the largest of the variables' */
  VkfLimit strain;  /* at that offset some operation is far from linear */
  VkfLimit barrier; /* at that offset some fold, cut or comparison could go the other way */
  int lost_bits;    /* the most that a value which the kernel reads has lost to cancellation */
  int largest_exponent;
  gboolean grazes_cut; /* floats could not tell which side of a branch cut a value is on */
} VkfStepBounds;

typedef struct {
  const VkfProgram *program;
  VkfBound *nodes;
  VkfStepBounds of_start;
} VkfBounds;

void vkf_bounds_init(VkfBounds *self, const VkfProgram *program);
void vkf_bounds_clear(VkfBounds *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfBounds, vkf_bounds_clear)

/* For each new pixel. */
void vkf_bounds_start(VkfBounds *self, const VkfWideComplex *values);

VkfStepBounds vkf_bounds_of_step(VkfBounds *self, const VkfBody *body, const VkfWideComplex *values);
