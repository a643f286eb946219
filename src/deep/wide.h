/* Doubles with a separate exponent, for magnitudes far outside a double's range. */
#pragma once

#include "fractal/abi.h"
#include "scene/view.h"

#include <math.h>

/* m * 2^e, with |m| from 1 to 2, or zero. */
typedef struct {
  double m;
  int e;
} VkfWide;

/* m * 2^e, with the largest entry of m from 1 to 2, or all zero. */
typedef struct {
  VkfMatrix m;
  int e;
} VkfWideMatrix;

/* These two stand in for ldexp and frexp, which would take most of the time of building a skip table. */
static inline double vkf_two_to(int exponent) {
  guint64 bits = (guint64)(CLAMP(exponent, -1023, 1023) + 1023) << 52;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline int vkf_exponent_of(double value) {
  guint64 bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (int)(bits >> 52 & 0x7ff) - 1023;
}

static inline VkfWide vkf_wide(double m, int e) {
  int shift = vkf_exponent_of(m);
  if (shift == -1023 || e + shift <= VKF_ZERO_EXPONENT)
    return (VkfWide){0, VKF_ZERO_EXPONENT};
  return (VkfWide){m * vkf_two_to(-shift), MIN(e + shift, -VKF_ZERO_EXPONENT)};
}

static inline VkfWide vkf_wide_from_mpfr(mpfr_srcptr value) {
  long exponent = 0;
  double mantissa = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
  return vkf_wide(mantissa, (int)exponent);
}

/* As a multiple of 2^e. */
static inline double vkf_wide_at(VkfWide a, int e) {
  return a.m * vkf_two_to(a.e - e);
}

static inline VkfWide vkf_wide_add(VkfWide a, VkfWide b) {
  int e = MAX(a.e, b.e);
  return vkf_wide(vkf_wide_at(a, e) + vkf_wide_at(b, e), e);
}

static inline VkfWide vkf_wide_multiply(VkfWide a, VkfWide b) {
  return vkf_wide(a.m * b.m, a.e + b.e);
}

/* 1/|a|; for zero, the largest number there is. */
static inline VkfWide vkf_wide_reciprocal(VkfWide a) {
  return vkf_wide(a.m != 0 ? 1 / fabs(a.m) : 1, -a.e);
}

/* log2 |a|, up to 0.09 too low. */
static inline double vkf_wide_log2(VkfWide a) {
  return a.e + fabs(a.m) - 1;
}

static inline VkfWideMatrix vkf_wide_matrix(VkfMatrix m, int e) {
  VkfWide size = vkf_wide(MAX(MAX(fabs(m.xx), fabs(m.xy)), MAX(fabs(m.yx), fabs(m.yy))), e);
  double scale = size.m != 0 ? vkf_two_to(e - size.e) : 0;
  return (VkfWideMatrix){{m.xx * scale, m.xy * scale, m.yx * scale, m.yy * scale}, size.e};
}

static inline VkfWideMatrix vkf_wide_matrix_multiply(VkfWideMatrix a, VkfWideMatrix b) {
  return vkf_wide_matrix(vkf_matrix_multiply(a.m, b.m), a.e + b.e);
}

/* a b + c */
static inline VkfWideMatrix vkf_wide_matrix_multiply_add(VkfWideMatrix a, VkfWideMatrix b, VkfWideMatrix c) {
  VkfMatrix p = vkf_matrix_multiply(a.m, b.m);
  int e = MAX(a.e + b.e, c.e);
  double s = vkf_two_to(a.e + b.e - e), t = vkf_two_to(c.e - e);
  return vkf_wide_matrix(
      (VkfMatrix){s * p.xx + t * c.m.xx, s * p.xy + t * c.m.xy, s * p.yx + t * c.m.yx, s * p.yy + t * c.m.yy},
      e);
}

/* The Frobenius norm over sqrt 2: the scale of a rotation, and within 0.71 of any largest stretch. */
static inline VkfWide vkf_wide_matrix_size(VkfWideMatrix a) {
  return vkf_wide(sqrt(0.5 * (a.m.xx * a.m.xx + a.m.xy * a.m.xy + a.m.yx * a.m.yx + a.m.yy * a.m.yy)), a.e);
}

/* About the smallest stretch, as far as doubles can tell it. */
static inline VkfWide vkf_wide_matrix_least(VkfWideMatrix a) {
  double size = vkf_wide_at(vkf_wide_matrix_size(a), a.e);
  double determinant = fabs(a.m.xx * a.m.yy - a.m.xy * a.m.yx);
  return vkf_wide(size > 0 ? MAX(determinant / size, 0x1p-50) : 0, a.e);
}
