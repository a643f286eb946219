// What an orbit carries for coloring, and the sample that it finally becomes.

layout(constant_id = VKF_CONSTANT_SLOPES) const bool SLOPES = false;
layout(constant_id = VKF_CONSTANT_MEASURE) const int MEASURE = VKF_MEASURE_NONE;
layout(constant_id = VKF_CONSTANT_TRAP) const int TRAP = VKF_TRAP_POINT;

const bool STRIPES = MEASURE == VKF_MEASURE_STRIPES;
const bool VISITS = STRIPES || MEASURE == VKF_MEASURE_TRAP;
// Where the step is complex-differentiable, the slope along v follows from that along u.
const bool BOTH_SLOPES = FOLDS != 0 || STEP != 0;
const bool MEMORY = NEEDS(VKF_NEEDS_MEMORY);

struct Readings {
  vec2 du, dv; // slopes of z along the view's axes, per view height, times 2^exponent
  vec4 memory; // the same two for w
  int exponent;
  float measure;
};

// The slopes of the pixel's own point, without the view's exponent.
vec4 pixel_slopes() {
  return params.shape * params.height;
}

Readings start_readings() {
  vec4 slopes = JULIA ? pixel_slopes() : vec4(0);
  vec4 of_z = NEEDS(VKF_NEEDS_ROOTS) ? vec4(0) : slopes;
  return Readings(of_z.xy, of_z.zw, NEEDS(VKF_NEEDS_PIXEL_IN_MEMORY) ? slopes : vec4(0), params.height_exponent, STRIPES ? 0.0 : VKF_TRAP_FAR);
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

// Carries the readings through the step that starts at z.
Readings step_readings(Readings readings, real2 z) {
  if (VISITS)
    readings.measure = visit(readings.measure, vec2(z));
  if (SLOPES && STEP == 0) {
    precise vec4 slopes = vec4(formula_tangent(z, readings.du), BOTH_SLOPES ? formula_tangent(z, readings.dv) : vec2(0));
    if (!JULIA)
      slopes += pixel_slopes() * two_to(params.height_exponent - readings.exponent);
    readings.du = slopes.xy;
    readings.dv = BOTH_SLOPES ? slopes.zw : readings.dv;
  }
  return readings;
}

// Moves the slopes' size into their exponent, which rounds nothing.
Readings rescale(Readings readings) {
  if (SLOPES) {
    float size = largest(BOTH_SLOPES ? vec2(largest(readings.du), largest(readings.dv)) : readings.du);
    if (MEMORY)
      size = max(size, largest(vec2(largest(readings.memory.xy), largest(readings.memory.zw))));
    int shift = size > 0 ? min(exponent_of(size), 126) : 0;
    readings.du *= two_to(-shift);
    readings.dv = BOTH_SLOPES ? readings.dv * two_to(-shift) : readings.dv;
    readings.memory = MEMORY ? readings.memory * two_to(-shift) : readings.memory;
    readings.exponent = clamp(readings.exponent + shift, VKF_ZERO_EXPONENT, -VKF_ZERO_EXPONENT);
  }
  return readings;
}

// The sample of a point that escaped to `z` at step `count`, or, if that is 0, of one that did not.
// Formulas of degree 1 give `log2_growth`, by which a step multiplies z.
uvec4 make_sample(uint count, bool known_interior, vec2 z, float log2_growth, Readings readings) {
  // An overflow, far outside the set, is replaced by any large point.
  z = floatBitsToUint(largest(z)) < floatBitsToUint(1e37) ? z : vec2(1e37);
  int exponent = exponent_of(largest(z));
  float log2_radius = max(0.5 * log2(max(squared(z * two_to(-exponent)), 1)) + float(exponent), 0.5);
  float fraction = POWER == 1 ? clamp(1 - (log2_radius - log2(params.bailout)) / max(log2_growth, 1e-3), 0, 1)
                              : 1 - log2(log2_radius / log2(params.bailout)) / log2(float(POWER));

  float measure = 0;
  uint normal = 0;
  if (VISITS) {
    measure = mix(readings.measure, visit(readings.measure, z), clamp(fraction, 0, 1));
    measure = STRIPES ? measure : sqrt(measure);
  }
  if (SLOPES) {
    vec2 u = params.shape.xy, v = params.shape.zw;
    vec2 dv = BOTH_SLOPES ? readings.dv : times(readings.du, times(v, vec2(u.x, -u.y)) / squared(u));
    vec2 outward = vec2(dot(direction(z), readings.du), dot(direction(z), dv));
    normal = packSnorm2x16(direction(outward));
    // Minus log2 of the distance to the set, in view heights.
    if (MEASURE == VKF_MEASURE_DISTANCE)
      measure = 0.5 * log2(max(squared(outward), 1e-30)) + float(readings.exponent) - log2_radius -
                log2(log2_radius * log(2.0));
  }
  return uvec4(count, floatBitsToUint(count != 0 ? fraction : float(known_interior)), floatBitsToUint(measure),
               normal);
}
