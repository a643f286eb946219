#version 450
#extension GL_GOOGLE_include_directive : require

// Counts the wrong results of `divide` when the float quotient is off by `skew`.

#include "escape/abi.h"
#include "common/buffers.glsl"

layout(push_constant, std430) uniform Push { float skew; };

uint skewed(float quotient) {
  return uint(quotient + quotient * skew);
}

uint skewed(bool flag) {
  return uint(flag);
}

#define uint(x) skewed(x)
#include "escape/batch.glsl"

void main() {
  uint dividend = (1 << 21) - 1 - gl_GlobalInvocationID.x;
  for (uint divisor = 1; divisor <= 256; divisor++)
    if (divide(dividend, divisor) != dividend / divisor)
      atomicAdd(samples[0].x, 1);
  atomicAdd(samples[0].y, 1);
}
