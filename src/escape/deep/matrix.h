/* Real 2x2 matrices with a separate exponent. */
#pragma once

#include "base/wide.h"
#include "escape/abi.h"
#include "escape/scene/view.h"

/* m * 2^e, with the largest entry of m from 1 to 2, or all zero. */
typedef struct {
  VkfMatrix m;
  int e;
} VkfWideMatrix;

#define VKF_ZERO_BLOCK ((VkfWideMatrix){.e = VKF_ZERO_EXPONENT})
#define VKF_IDENTITY_BLOCK ((VkfWideMatrix){.m = {.xx = 1, .yy = 1}})

/* Closer than vkf_wide_log2, and slower. */
static inline double vkf_exact_log2(VkfWide a) {
  return a.e + log2(fmax(a.m, 1));
}

/* By columns, as the kernels take it. */
static inline void vkf_matrix_pack(VkfMatrix m, double scale, float packed[4]) {
  packed[0] = (float)(m.xx * scale);
  packed[1] = (float)(m.yx * scale);
  packed[2] = (float)(m.xy * scale);
  packed[3] = (float)(m.yy * scale);
}

static inline VkfWideMatrix vkf_wide_matrix(VkfMatrix m, int e) {
  VkfWide size = vkf_wide(MAX(MAX(fabs(m.xx), fabs(m.xy)), MAX(fabs(m.yx), fabs(m.yy))), e);
  double scale = size.m != 0 ? vkf_two_to(e - size.e) : 0;
  return (VkfWideMatrix){{.xx = m.xx * scale, .xy = m.xy * scale, .yx = m.yx * scale, .yy = m.yy * scale},
                         size.e};
}

static inline VkfWideMatrix vkf_wide_matrix_multiply(VkfWideMatrix a, VkfWideMatrix b) {
  return vkf_wide_matrix(vkf_matrix_multiply(a.m, b.m), a.e + b.e);
}

/* a b + c */
static inline VkfWideMatrix vkf_wide_matrix_multiply_add(VkfWideMatrix a, VkfWideMatrix b, VkfWideMatrix c) {
  VkfMatrix p = vkf_matrix_multiply(a.m, b.m);
  int e = MAX(a.e + b.e, c.e);
  double s = vkf_two_to(a.e + b.e - e), t = vkf_two_to(c.e - e);
  return vkf_wide_matrix((VkfMatrix){.xx = s * p.xx + t * c.m.xx,
                                     .xy = s * p.xy + t * c.m.xy,
                                     .yx = s * p.yx + t * c.m.yx,
                                     .yy = s * p.yy + t * c.m.yy},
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
