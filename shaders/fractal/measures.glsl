// What the colorings measure along an orbit, and how that becomes part of a sample. A measure is one word:
// a float, or for a picture its color.

#include "fractal/mapping.glsl"
#include "fractal/picture.glsl"
#include "fractal/traps.h"

layout(constant_id = VKF_CONSTANT_SLOPES) const bool SLOPES = false;
layout(constant_id = VKF_CONSTANT_MEASURE) const int MEASURE = VKF_MEASURE_NONE;
layout(constant_id = VKF_CONSTANT_TRAP) const int TRAP = VKF_TRAP_POINT;

const bool AVERAGES = MEASURE == VKF_MEASURE_STRIPES || MEASURE == VKF_MEASURE_TRIANGLE || MEASURE == VKF_MEASURE_FIELD;
const bool PICTURE = MEASURE == VKF_MEASURE_PICTURE;
const bool VISITS = AVERAGES || MEASURE == VKF_MEASURE_TRAP;

// The c of the invocation's sample. A kernel that reads it takes one sample at a time.
vec2 sample_c;

uint first_measure() {
  return floatBitsToUint(MEASURE == VKF_MEASURE_TRAP ? VKF_TRAP_FAR : 0.0);
}

// The direction of z^stripes.
vec2 wave_at(vec2 z) {
  vec2 turn = direction(z), wave = vec2(1, 0);
  [[unroll]] for (int bit = 0; bit < VKF_STRIPE_BITS; bit++) {
    wave = (params.stripes >> bit & 1) != 0 ? times(wave, turn) : wave;
    turn = times(turn, turn);
  }
  return wave;
}

// What a point adds to an average.
float term_at(vec2 z) {
  if (MEASURE == VKF_MEASURE_STRIPES)
    return wave_at(z).y;
  if (MEASURE == VKF_MEASURE_FIELD)
    return largest(z) > 0 ? sqrt(0.5 * length(wave_at(z) - vec2(1, 0))) : 0;
  z *= two_to(min(40 - exponent_of(largest(z)), 0));
  return vkf_triangle(z.x, z.y, sample_c.x, sample_c.y);
}

// In the trap's own axes and size.
vec2 in_trap(vec2 z) {
  return times(clamp(z, -1e6, 1e6) - params.trap.xy, params.trap.zw);
}

float trap_distance(vec2 z) {
  vec2 at = clamp(in_trap(z), -100, 100);
  precise float away = vkf_trap_distance(TRAP, at.x, at.y, squared(at));
  // The start, z = 0, is the same for all points and says nothing.
  return squared(z) > 0 ? min(away, VKF_TRAP_FAR) : VKF_TRAP_FAR;
}

// Old steps slowly count less. Otherwise those that a deep view's points have in common would drown the few in
// which they differ. src/deep/measure.c does the same for skipped steps.
uint visit(uint measure, vec2 z) {
  precise float average = uintBitsToFloat(measure) * params.fade + term_at(z) * params.weight;
  return floatBitsToUint(AVERAGES ? average : min(uintBitsToFloat(measure) * params.fade, trap_distance(z)));
}

// A view's height spans 2^log2_slope at `z`.
uint visit_picture(uint measure, vec2 z, float log2_slope) {
  return add_copy(measure, in_trap(z), log2_slope + log2_lens() - params.log2_trap_size);
}

// log2 of the longer of two slopes.
float log2_longer(vec2 du, vec2 dv, int exponent) {
  int shift = exponent_of(largest(vec2(largest(du), largest(dv))));
  float longer = max(squared(du * two_to(-shift)), squared(dv * two_to(-shift)));
  return shift > -127 ? 0.5 * log2(max(longer, 1)) + float(exponent + shift) : float(VKF_ZERO_EXPONENT);
}

// The measure after many visits, which a skip sums up in `value` and `fade`.
uint visit_many(uint measure, float value, float fade) {
  float faded = uintBitsToFloat(measure) * fade;
  precise float sum = faded + value;
  return VISITS ? floatBitsToUint(AVERAGES ? sum : min(faded, value)) : measure;
}

// An overflow, far outside the set, is replaced by any large point.
vec2 finite(vec2 z) {
  return floatBitsToUint(largest(z)) < floatBitsToUint(1e37) ? z : vec2(1e37);
}

// `z` is the last point, which `measure` has not visited. What escaped has the size 2^log2_radius, and
// `outward` * 2^exponent is how that size grows across the view.
uvec4 pack_sample(uint count, bool known_interior, float fraction, vec2 z, uint measure, float log2_radius,
                  vec2 outward, int exponent) {
  outward = MAPPED ? outward * lens : outward;
  // Minus log2 of the distance to the set, in view heights.
  float nearness = 0.5 * log2(max(squared(outward), 1e-30)) + float(exponent) - log2_radius -
                   log2(max(abs(log2_radius), 0.5) * log(2.0));
  float value = VISITS ? mix(uintBitsToFloat(measure), uintBitsToFloat(visit(measure, z)), clamp(fraction, 0, 1)) : 0;
  if (MEASURE == VKF_MEASURE_TRAP)
    value = sqrt(value);
  if (MEASURE == VKF_MEASURE_DISTANCE)
    value = nearness;
  if (MEASURE == VKF_MEASURE_ANGLE)
    value = fract(atan(direction(z).y, direction(z).x + 1e-20) / radians(360));
  float length_of_normal = params.keeps_distance != 0 ? clamp(0.5 + nearness / 32, 0.25, 1) : 1;
  return uvec4(count, floatBitsToUint(count != 0 ? fraction : float(known_interior)), PICTURE ? measure : floatBitsToUint(value),
               SLOPES ? packSnorm2x16(direction(outward) * length_of_normal) : 0);
}
