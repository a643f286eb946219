/* Doubles with a separate exponent, for magnitudes far outside a double's range. */
#pragma once

#include "common/abi.h"

#include <glib.h>
#include <math.h>
#include <mpfr.h>

/* m * 2^e, with |m| from 1 to 2, or zero. */
typedef struct {
  double m;
  int e;
} VkfWide;

/* (re + i im) * 2^e, with the larger part from 1 to 2, or zero. */
typedef struct {
  double re, im;
  int e;
} VkfWideComplex;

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

static inline gboolean vkf_wide_exceeds(VkfWide a, VkfWide b) {
  return a.e != b.e ? a.e > b.e : fabs(a.m) > fabs(b.m);
}

/* Of two magnitudes. */
static inline VkfWide vkf_wide_max(VkfWide a, VkfWide b) {
  return vkf_wide_exceeds(a, b) ? a : b;
}

/* a/|b| */
static inline VkfWide vkf_wide_over(VkfWide a, VkfWide b) {
  return vkf_wide_multiply(a, vkf_wide_reciprocal(b));
}

/* Zeros keep their signs. */
static inline VkfWideComplex vkf_wide_complex(double re, double im, int e) {
  VkfWide size = vkf_wide(MAX(fabs(re), fabs(im)), e);
  double scale = size.m != 0 ? vkf_two_to(-vkf_exponent_of(MAX(fabs(re), fabs(im)))) : 0;
  return (VkfWideComplex){re * scale, im * scale, size.e};
}

static inline VkfWideComplex vkf_wide_complex_add(VkfWideComplex a, VkfWideComplex b) {
  int e = MAX(a.e, b.e);
  double s = vkf_two_to(a.e - e), t = vkf_two_to(b.e - e);
  return vkf_wide_complex(a.re * s + b.re * t, a.im * s + b.im * t, e);
}

static inline VkfWideComplex vkf_wide_complex_subtract(VkfWideComplex a, VkfWideComplex b) {
  return vkf_wide_complex_add(a, (VkfWideComplex){-b.re, -b.im, b.e});
}

static inline VkfWideComplex vkf_wide_complex_multiply(VkfWideComplex a, VkfWideComplex b) {
  return vkf_wide_complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re, a.e + b.e);
}

/* Zero if `b` is. */
static inline VkfWideComplex vkf_wide_complex_divide(VkfWideComplex a, VkfWideComplex b) {
  double norm = MAX(b.re * b.re + b.im * b.im, 1);
  return vkf_wide_complex((a.re * b.re + a.im * b.im) / norm, (a.im * b.re - a.re * b.im) / norm, a.e - b.e);
}

static inline VkfWide vkf_wide_complex_size(VkfWideComplex a) {
  return vkf_wide(sqrt(a.re * a.re + a.im * a.im), a.e);
}
