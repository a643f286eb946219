// What the colorings measure along an orbit, and how that becomes part of a sample.

layout(constant_id = VKF_CONSTANT_SLOPES) const bool SLOPES = false;
layout(constant_id = VKF_CONSTANT_MEASURE) const int MEASURE = VKF_MEASURE_NONE;
layout(constant_id = VKF_CONSTANT_TRAP) const int TRAP = VKF_TRAP_POINT;

const bool STRIPES = MEASURE == VKF_MEASURE_STRIPES;
const bool VISITS = STRIPES || MEASURE == VKF_MEASURE_TRAP;

float first_measure() {
  return STRIPES ? 0.0 : VKF_TRAP_FAR;
}

// src/deep/measure.h does the same for skipped steps.
float visit(float measure, vec2 z) {
  if (STRIPES) {
    vec2 turn = direction(z), wave = vec2(1, 0);
    [[unroll]] for (uint bit = 1; bit <= VKF_MAX_STRIPES; bit *= 2) {
      wave = (params.stripes & bit) != 0 ? times(wave, turn) : wave;
      turn = times(turn, turn);
    }
    precise float average = measure * VKF_STRIPE_FADE + wave.y * (1 - VKF_STRIPE_FADE);
    return average;
  }
  z = clamp(z, -100, 100);
  float radius = sqrt(squared(z));
  precise float away = TRAP == VKF_TRAP_POINT  ? radius
                       : TRAP == VKF_TRAP_RING ? abs(radius - 1)
                                               : min(abs(z.x), abs(z.y)) + 0.01 * squared(z);
  // The start, z = 0, is the same for all points and says nothing.
  return min(measure * VKF_TRAP_FADE, radius > 0 ? min(away, VKF_TRAP_FAR) : VKF_TRAP_FAR);
}

// The measure after many visits, which a skip sums up in `value` and `fade`.
float visit_many(float measure, float value, float fade) {
  float faded = measure * fade;
  precise float sum = faded + value;
  return STRIPES ? sum : min(faded, value);
}

// An overflow, far outside the set, is replaced by any large point.
vec2 finite(vec2 z) {
  return floatBitsToUint(largest(z)) < floatBitsToUint(1e37) ? z : vec2(1e37);
}

// `z` is the last point, which `measure` has not visited. What escaped has the size 2^log2_radius, and
// `outward` * 2^exponent is how that size grows across the view.
uvec4 pack_sample(uint count, bool known_interior, float fraction, vec2 z, float measure, float log2_radius,
                  vec2 outward, int exponent) {
  measure = VISITS ? mix(measure, visit(measure, z), clamp(fraction, 0, 1)) : 0;
  if (MEASURE == VKF_MEASURE_TRAP)
    measure = sqrt(measure);
  // Minus log2 of the distance to the set, in view heights.
  if (MEASURE == VKF_MEASURE_DISTANCE)
    measure = 0.5 * log2(max(squared(outward), 1e-30)) + float(exponent) - log2_radius -
              log2(max(abs(log2_radius), 0.5) * log(2.0));
  return uvec4(count, floatBitsToUint(count != 0 ? fraction : float(known_interior)), floatBitsToUint(measure),
               SLOPES ? packSnorm2x16(direction(outward)) : 0);
}
