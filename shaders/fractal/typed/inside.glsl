// From a watched orbit to the sample of a point that did not escape. The kernel runs over a batch in stages:
//   SCALE             finds by how much a trap has to enlarge the orbit, and keeps that as the fraction;
//   ALONG_U, ALONG_V  follow a neighbor each, and keep its height as the measure and as the normal;
//   VALUE             follows the point itself, and takes the slopes of its surface from those.
// Differences serve every formula and coloring alike, where derivatives would need second ones through every skip.

const float LOG2_NEAREST = -20; // distance, in view heights
const float WRAP = 16;          // heights that are logarithms are kept modulo this, for their last digits

// Not a constant: glslang 12 makes invalid SPIR-V of nested conditions on specialization constants.
bool needs_cycle() {
  return INSIDE == VKF_INSIDE_DISTANCE ? !FIXED_CYCLE : any(bvec2(INSIDE == VKF_INSIDE_PERIOD, INSIDE == VKF_INSIDE_MULTIPLIER));
}

// FALSE if the sample escaped, or lies in chaos, where each stage would take all the steps and find nothing.
bool begin_watching(uint id) {
  uvec4 known = samples[push.batch.first_sample + id];
  log2_scale = uintBitsToFloat(known.y);
  bool is_chaotic = all(bvec3(needs_cycle(), push.stage > VKF_STAGE_ALONG_U, uintBitsToFloat(known.z) == VKF_NO_VALUE));
  return all(bvec2(known.x == 0, !is_chaotic));
}

// Of the multiplier. An orbit that finds no cycle, or one that repels, is as if on the boundary.
float log2_pull(Watch watch, bool has_escaped) {
#if CONFORMAL
  float found = watch.log2_multiplier;
#else
  float found = log2_radius(watch.lap);
#endif
  return any(bvec2(has_escaped, watch.period == 0)) ? 0 : clamp(found, -60 * params.order, 0);
}

float log2_scale_of(Watch watch) {
  return max(watch.log2_rest, 0) / params.order;
}

// What the relief of the coloring is made from.
float height_of(Watch watch, float log2_multiplier, bool has_escaped) {
  if (INSIDE == VKF_INSIDE_TRAP)
    return has_escaped ? VKF_NO_VALUE : sqrt(uintBitsToFloat(watch.trap));
  if (INSIDE == VKF_INSIDE_APPROACH || INSIDE == VKF_INSIDE_APPROACH_STEP)
    return has_escaped ? VKF_NO_VALUE : float(watch.least_exponent & int(WRAP - 1)) + watch.least_rest;
  // The orbit's slopes grow until it is as far from the boundary as the set is large.
  if (FIXED_CYCLE)
    return has_escaped ? 0 : inversesqrt(watch.slope_sum);
  // By the step, since near the boundary a neighbor may find a multiple of the period.
  return log2_multiplier / float(max(watch.period, 1u));
}

struct Surface {
  vec2 tilt;      // x and y of its normal
  float distance; // to the boundary, in view heights
};

vec2 tilt_of(vec2 slope) {
  slope = clamp(slope, -1e6, 1e6);
  return -slope * inversesqrt(1 + squared(slope));
}

// Each bulb is a dome over the disk of its multipliers m, and (1 - |m|^2) / 2|grad m| from its boundary.
Surface bulb_surface(float log2_multiplier, vec2 of_neighbors) {
  float here = exp2(2 * log2_multiplier / params.order);
  vec2 rise = exp2(2 * of_neighbors / params.order) - here;
  // |m|^2 is nearly a paraboloid, which a nudge raises by `bend` more than its slope does.
  float middle = 0.5 * (rise.x + rise.y) + here, half_square = 0.5 * squared(rise);
  float bend = half_square / max(middle + sqrt(max(middle * middle - half_square, 0)), sqrt(half_square) + 1e-30);
  return Surface(direction(rise - bend) * sqrt(here), 0.5 * (1 - here) * params.nudge * inversesqrt(max(bend, 1e-30)));
}

Surface surface_of(Watch watch, float log2_multiplier, float height, vec2 neighbors) {
  const float steepness = 1.8, of_approach = 0.03, of_trap = 0.25;
  vec2 rise = mix(neighbors - height, vec2(0), equal(neighbors, vec2(VKF_NO_VALUE))) / params.nudge;
  if (INSIDE == VKF_INSIDE_TRAP)
    return Surface(tilt_of(-of_trap * rise), 0);
  if (INSIDE == VKF_INSIDE_APPROACH || INSIDE == VKF_INSIDE_APPROACH_STEP) {
    vec2 wrapped = (rise * params.nudge - WRAP * round(rise * params.nudge / WRAP)) / params.order;
    // The modulus itself would give cones; this gives beads.
    return Surface(tilt_of(-wrapped / max(squared(wrapped), 1e-12) * params.nudge / of_approach * 0.5), 0);
  }
  if (!FIXED_CYCLE)
    return bulb_surface(log2_multiplier, neighbors * float(watch.period));
  float shrink = exp2(-log2_scale_of(watch));
  return Surface(tilt_of(steepness * shrink * rise), shrink * height);
}

float value_of(Watch watch, float log2_multiplier, float height, Surface surface) {
  if (all(bvec2(needs_cycle(), log2_multiplier == 0)))
    return VKF_NO_VALUE;
  if (INSIDE == VKF_INSIDE_DISTANCE)
    return log2(max(surface.distance, exp2(LOG2_NEAREST)));
  if (INSIDE == VKF_INSIDE_PERIOD)
    return log2(float(watch.period));
  if (INSIDE == VKF_INSIDE_MULTIPLIER)
    return exp2(log2_multiplier);
  if (INSIDE == VKF_INSIDE_APPROACH)
    return float(max(watch.least_exponent, -1000000)) + watch.least_rest;
  if (INSIDE == VKF_INSIDE_APPROACH_STEP)
    return log2(float(max(watch.record_step, 2u) - uint(!FIXED_CYCLE)));
  return height;
}

void save_inside(uint id, Watch watch, bool has_escaped) {
  uint at = push.batch.first_sample + id;
  float log2_multiplier = log2_pull(watch, has_escaped);
  float height = height_of(watch, log2_multiplier, has_escaped);
  if (push.stage == VKF_STAGE_SCALE) {
    samples[at].y = floatBitsToUint(log2_scale_of(watch));
  } else if (push.stage == VKF_STAGE_ALONG_U) {
    samples[at].z = floatBitsToUint(all(bvec3(needs_cycle(), log2_multiplier == 0, !has_escaped)) ? VKF_NO_VALUE : height);
  } else if (push.stage == VKF_STAGE_ALONG_V) {
    samples[at].w = floatBitsToUint(height);
  } else {
    Surface surface = surface_of(watch, log2_multiplier, height, uintBitsToFloat(samples[at].zw));
    bool is_picture = INSIDE == VKF_INSIDE_TRAP && TRAP == VKF_TRAP_IMAGE;
    samples[at].z = is_picture ? watch.trap : floatBitsToUint(value_of(watch, log2_multiplier, height, surface));
    samples[at].w = params.nudge > 0 ? packSnorm2x16(surface.tilt) : 0;
  }
}
