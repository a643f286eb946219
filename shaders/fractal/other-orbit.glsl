// Fits other-steps.glsl into the direct kernel.

layout(constant_id = VKF_CONSTANT_ROOTS) const int ROOTS = 2;

struct VkfPair {
  real2 z, w;
};

#define FUNCTION
#define PRECISE precise
#define UNROLLED [[unroll]]
#define REAL(x) real(x)
#define RE(a) (a).x
#define IM(a) (a).y
#define PAIR(x, y) real2(x, y)
#define PRODUCT(a, b) multiply_add(a, b, NOTHING)
#define STATE(z, w) VkfPair(z, w)

#include "fractal/other-steps.glsl"

// The slopes of z and w after a step, by a small difference, so that a formula needs no derivative of
// its own. `slopes` holds those of z and of w before it, and `dc` that of c.
vec4 other_slopes(VkfPair before, VkfPair after, real2 c, real2 q, vec4 slopes, vec2 dc) {
  float size = max(max(largest(slopes.xy) / max(largest(vec2(before.z)), 1), largest(dc)),
                   max(largest(slopes.zw) / max(largest(vec2(before.w)), 1), 1e-20));
  real h = two_to(-exponent_of(size) - HALF_THE_BITS);
  VkfPair moved = other_step(STEP, before.z + h * real2(slopes.xy), before.w + h * real2(slopes.zw),
                             c + h * real2(dc), q, ROOTS);
  return vec4(vec2((moved.z - after.z) / h), vec2((moved.w - after.w) / h));
}

uint nearest_root(vec2 w) {
  return uint(round(atan(w.y, w.x + 1e-20) * (float(ROOTS) / radians(360))) + float(ROOTS)) % uint(ROOTS);
}
