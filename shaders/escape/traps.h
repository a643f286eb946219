/* The shapes of traps, for the kernels and for the skips that C makes. */
#ifndef VKF_FRACTAL_TRAPS_H
#define VKF_FRACTAL_TRAPS_H

#ifdef VULKAN
#define VKF_FUNCTION
#define VKF_REAL float
#define fabs abs
#define fmin min
#define fmax max
#define atan2 atan
#else
#include "escape/abi.h"
#include <math.h>
#define VKF_FUNCTION static inline
#define VKF_REAL double
#endif

VKF_FUNCTION VKF_REAL vkf_from_whole(VKF_REAL x) {
  return fabs(x - floor(x + 0.5));
}

/* About how far (x, y) is from the shape, at size 1. `square` is its squared modulus. Endless shapes fade
 * out, or the large last steps of an orbit would scatter specks. */
VKF_FUNCTION VKF_REAL vkf_trap_distance(int shape, VKF_REAL x, VKF_REAL y, VKF_REAL square) {
  VKF_REAL radius = sqrt(square), fading = 0.01 * square;
  if (shape == VKF_TRAP_CROSS)
    return fmin(fabs(x), fabs(y)) + fading;
  if (shape == VKF_TRAP_RING)
    return fabs(radius - 1);
  if (shape == VKF_TRAP_LINE)
    return fabs(y) + fading;
  if (shape == VKF_TRAP_SQUARE)
    return fabs(fmax(fabs(x), fabs(y)) - 1);
  if (shape == VKF_TRAP_TRIANGLE)
    return fabs(fmax(0.8660254 * fabs(x) + 0.5 * y, -y) - 0.5);
  if (shape == VKF_TRAP_STAR)
    return 0.5 * (fabs(x) + fabs(y)) + sqrt(fabs(x * y));
  if (shape == VKF_TRAP_FLOWER) {
    VKF_REAL sine = y / fmax(radius, 1e-20), s = sine * sine;
    return fabs(radius - 0.7 - 0.3 * sine * (5 + s * (16 * s - 20))); /* sin 5a */
  }
  if (shape == VKF_TRAP_SPIRAL)
    return 0.6 * radius * vkf_from_whole(log2(fmax(radius, 1e-20)) - 0.15915494 * atan2(y, x + 1e-20)) +
           fading;
  if (shape == VKF_TRAP_DOTS)
    return sqrt(vkf_from_whole(x) * vkf_from_whole(x) + vkf_from_whole(y) * vkf_from_whole(y)) + fading;
  return radius;
}

/* Where |z| lies between the least and the most that |z - c| and |c| allow, from -1 to 1. */
VKF_FUNCTION VKF_REAL vkf_triangle(VKF_REAL x, VKF_REAL y, VKF_REAL c_x, VKF_REAL c_y) {
  VKF_REAL f_x = x - c_x, f_y = y - c_y;
  VKF_REAL f = sqrt(f_x * f_x + f_y * f_y), c = sqrt(c_x * c_x + c_y * c_y), shorter = fmin(f, c);
  /* |z| less the longer side, without subtracting them. */
  return (2 * (f_x * c_x + f_y * c_y) + shorter * shorter) /
         ((sqrt(x * x + y * y) + fmax(f, c) + 1e-20) * (shorter + VKF_THINNEST_TRIANGLE));
}

#endif
