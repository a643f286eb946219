/* How a run of steps bends a small offset d, apart from its linear part: d + b2 d^2 + b3 d^3.
 * What that leaves out is at most (K |d|)^3 of the result, where K is the series' strain. */
#pragma once

#include "escape/deep/power/power-step.h"

typedef struct {
  double re, im;
} VkfComplex;

/* Scaled by the unit 2^e: b2 by that, b3 by its square, and strain_cubed, from 1 to 8, by its cube. */
typedef struct {
  VkfComplex b2, b3;
  double strain_cubed;
  int e;
} VkfSeries;

#define VKF_SERIES_NONE ((VkfSeries){.e = VKF_ZERO_EXPONENT})

static inline VkfComplex vkf_complex_multiply(VkfComplex a, VkfComplex b) {
  return (VkfComplex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline VkfComplex vkf_complex_scale(VkfComplex a, double factor) {
  return (VkfComplex){a.re * factor, a.im * factor};
}

/* a + factor b */
static inline VkfComplex vkf_complex_add(VkfComplex a, double factor, VkfComplex b) {
  return (VkfComplex){a.re + factor * b.re, a.im + factor * b.im};
}

static inline double vkf_complex_squared(VkfComplex a) {
  return a.re * a.re + a.im * a.im;
}

static inline VkfSeries vkf_series_in_unit(VkfSeries s, int e) {
  double scale = vkf_two_to(s.e - e < -100 ? -1023 : s.e - e);
  return (VkfSeries){.b2 = vkf_complex_scale(s.b2, scale),
                     .b3 = vkf_complex_scale(s.b3, scale * scale),
                     .strain_cubed = s.strain_cubed * scale * scale * scale,
                     .e = e};
}

static inline VkfSeries vkf_series_normalize(VkfSeries s) {
  s = vkf_series_in_unit(s, s.e + (vkf_exponent_of(s.strain_cubed) + 1023) / 3 - 341);
  s.e = CLAMP(s.e, VKF_ZERO_EXPONENT, -VKF_ZERO_EXPONENT);
  return s;
}

/* About K. */
static inline VkfWide vkf_series_strain(const VkfSeries *s) {
  return (VkfWide){s->strain_cubed > 0 ? 0.8 + 0.2 * s->strain_cubed : 0, s->e};
}

/* As a skip holds it: in the unit of its largest offset. */
static inline void vkf_series_pack(VkfSeries s, float log2_max_d, float b2[2], float b3[2]) {
  s = vkf_series_in_unit(s, -(int)log2_max_d);
  b2[0] = (float)s.b2.re;
  b2[1] = (float)s.b2.im;
  b3[0] = (float)s.b3.re;
  b3[1] = (float)s.b3.im;
}

/* log2 K, up to 0.03 too low. */
static inline double vkf_series_log2_strain(const VkfSeries *s) {
  return s->e + (s->strain_cubed > 0 ? vkf_wide_log2(vkf_wide(s->strain_cubed, 0)) / 3 : 0);
}

/* Makes K at least `strain`. */
static inline VkfSeries vkf_series_strained(VkfSeries s, VkfWide strain) {
  if (strain.e < s.e)
    return s;
  s = vkf_series_in_unit(s, strain.e);
  s.strain_cubed = MAX(s.strain_cubed, strain.m * strain.m * strain.m);
  return s;
}

/* One step at Z: the binomial expansion of (1 + d/Z)^p. Folds only reflect, which leaves d/Z alone. */
static inline VkfSeries vkf_series_of_step(int power, VkfWidePoint z) {
  int e = MAX(z.re.e, z.im.e);
  VkfComplex conjugate = {vkf_wide_at(z.re, e), -vkf_wide_at(z.im, e)};
  VkfComplex inverse = vkf_complex_scale(conjugate, 1 / MAX(vkf_complex_squared(conjugate), 1));
  VkfComplex b2 = vkf_complex_scale(inverse, (power - 1) / 2.0);
  VkfComplex b3 = vkf_complex_scale(vkf_complex_multiply(b2, inverse), (power - 2) / 3.0);
  double size = MAX(sqrt(vkf_complex_squared(b2)), 0.1);
  return vkf_series_normalize((VkfSeries){.b2 = b2, .b3 = b3, .strain_cubed = size * size * size, .e = -e});
}

/* The series of `first`, then its linear part `a`, then `second`. */
static inline VkfSeries vkf_series_then(VkfSeries first, VkfWideMatrix a, VkfSeries second) {
  VkfComplex turn = {a.m.xx, a.m.yx};
  double size = sqrt(vkf_complex_squared(turn));
  second.b2 = vkf_complex_multiply(second.b2, turn);
  second.b3 = vkf_complex_multiply(second.b3, vkf_complex_multiply(turn, turn));
  second.strain_cubed *= size * size * size;
  second.e += a.e;
  if (vkf_matrix_reflects(a.m)) {
    second.b2.im = -second.b2.im;
    second.b3.im = -second.b3.im;
  }
  if (second.strain_cubed == 0)
    return first;
  int e = MAX(first.e, second.e);
  VkfSeries x = vkf_series_in_unit(first, e), y = vkf_series_in_unit(second, e);

  VkfComplex cross = vkf_complex_multiply(x.b2, y.b2);
  VkfSeries both = {.b2 = vkf_complex_add(x.b2, 1, y.b2),
                    .b3 = vkf_complex_add(vkf_complex_add(x.b3, 1, y.b3), 2, cross),
                    .strain_cubed = 0,
                    .e = e};
  VkfComplex dropped = vkf_complex_add(vkf_complex_multiply(x.b2, vkf_complex_add(cross, 3, y.b3)), 2,
                                       vkf_complex_multiply(y.b2, x.b3));
  /* The kept terms must stay small too, or those past the fourth would matter. */
  double kept = MAX(vkf_complex_squared(both.b2), fabs(both.b3.re) + fabs(both.b3.im));
  both.strain_cubed =
      MAX(x.strain_cubed + y.strain_cubed + sqrt(vkf_complex_squared(dropped)), kept * sqrt(kept));
  return vkf_series_normalize(both);
}
