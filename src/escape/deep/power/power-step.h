/* One step of a folded z^p + c in MPFR, and that step's derivative. */
#pragma once

#include "escape/deep/matrix.h"
#include "escape/deep/power/multiply-thread.h"

typedef struct {
  VkfWide re, im;
} VkfWidePoint;

typedef struct {
  VkfRule rule;
  VkfPoint z, c;
  VkfWidePoint raised; /* the last step's z^p, before it was folded; only for formulas that fold it */
  VkfPoint base;
  mpfr_t sum, difference, product;
} VkfStepper;

/* Starts with z = c = 0. */
void vkf_stepper_init(VkfStepper *self, VkfRule rule, mpfr_prec_t bits);
void vkf_stepper_clear(VkfStepper *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfStepper, vkf_stepper_clear)

/* Makes z and c those of the scene's orbit for the plane's `point`. */
void vkf_stepper_start(VkfStepper *self, const VkfScene *scene, const VkfPoint *point);

/* Changes the precision of z and of later steps. */
void vkf_stepper_set_bits(VkfStepper *self, mpfr_prec_t bits);

void vkf_stepper_step(VkfStepper *self, VkfPartner *partner);

static inline VkfWidePoint vkf_wide_point(const VkfPoint *point) {
  return (VkfWidePoint){vkf_wide_from_mpfr(point->re), vkf_wide_from_mpfr(point->im)};
}

static inline VkfWide vkf_wide_point_size(VkfWidePoint z) {
  int e = MAX(z.re.e, z.im.e);
  double re = vkf_wide_at(z.re, e), im = vkf_wide_at(z.im, e);
  return vkf_wide(sqrt(re * re + im * im), e);
}

/* The step's derivative at z: a rotation and scaling, perhaps with a reflection. */
VkfWideMatrix vkf_rule_derivative(VkfRule rule, VkfWidePoint z);
