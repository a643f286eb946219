/* The shaders' formulas that are not a folded z^p + c, compiled as C in long double. */
#pragma once

#include <complex.h>
#include <stdbool.h>

typedef long double real;
typedef long double complex real2;

typedef struct {
  real2 z, w;
} VkfPair;

#define FUNCTION static inline
#define PRECISE
#define UNROLLED
#define REAL(x) ((real)(x))
#define RE(a) creall(a)
#define IM(a) cimagl(a)
#define PAIR(x, y) (REAL(x) + I * REAL(y))
#define PRODUCT(a, b) ((a) * (b))
#define STATE(z, w) ((VkfPair){(z), (w)})

#include "fractal/other-steps.glsl"
