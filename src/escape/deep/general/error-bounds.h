/* How far a step of a general formula can be trusted: bounds that follow its nodes from their values. */
#pragma once

#include "formula/rough.h"

/* Of one node. None of them allows for terms that cancel. */
typedef struct {
  VkfWide size;
  VkfWide by_state, by_pixel; /* its slopes */
  VkfWide curve;              /* half its second derivative by the variables */
  VkfWide noise;              /* its error, over that of one rounding */
} VkfNodeBound;

/* One over the offset at which something happens: that of the variables, and that of the pixel. */
typedef struct {
  VkfWide of_state, of_pixel;
} VkfInverseReach;

typedef struct {
  VkfNodeBound next;       /* the largest of the variables' */
  VkfInverseReach strain;  /* at that offset some operation is far from linear */
  VkfInverseReach barrier; /* at that offset some fold, cut or comparison could go the other way */
  int lost_bits;           /* the most that a value which the kernel reads has lost to cancellation */
  int largest_exponent;
  gboolean grazes_cut; /* floats could not tell which side of a branch cut a value is on */
} VkfStepBounds;

typedef struct {
  const VkfProgram *program;
  VkfNodeBound *nodes;
  VkfStepBounds of_start;
} VkfErrorBounds;

void vkf_error_bounds_init(VkfErrorBounds *self, const VkfProgram *program);
void vkf_error_bounds_clear(VkfErrorBounds *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfErrorBounds, vkf_error_bounds_clear)

/* For each new pixel. */
void vkf_error_bounds_start(VkfErrorBounds *self, const VkfWideComplex *values);

VkfStepBounds vkf_error_bounds_of_step(VkfErrorBounds *self, const VkfBody *body,
                                       const VkfWideComplex *values);
