// Follows an orbit that does not escape until it has settled on a cycle: see docs/deep-zoom.md.
//
// One step is the checkpoint: the flattest of late, which in a cycle is its dip toward a critical point. Only there do
// floats tell a deep orbit's points apart. A later step that is like the checkpoint is a return, and the next checkpoint.

layout(constant_id = VKF_CONSTANT_INSIDE) const int INSIDE = VKF_INSIDE_DISTANCE;
// The cycle is the same for all pixels, as in a Julia set.
layout(constant_id = VKF_CONSTANT_FIXED_CYCLE) const bool FIXED_CYCLE = false;

const bool APPROACHES = INSIDE == VKF_INSIDE_APPROACH || INSIDE == VKF_INSIDE_APPROACH_STEP;

const float LOG2_RETURN = -10, LOG2_SETTLED = -16, LOG2_EXPANDING = 8;
const float LOG2_FLATTER = -1.0 / 16; // by which a step must beat another
const float LOG2_UNSEEN = -20;        // a view that has spread less adds nothing to a Julia set's colors
const float SLOW_LAP = 1.0 / 64;      // log2 of the gain
const float NEVER = 1e30;

struct CycleFinder {
  uint n;
  // The checkpoint: the point that it gave, its slope, and its step.
  vec2 point;
  Wide slope;
  uint checkpoint_step;
  Tangent gain; // since the checkpoint
  float fall;   // log2 of the gain over the returns that led to the checkpoint
  uint first;   // the checkpoint at which those began
  float pace;   // log2 of their gain a step, as a mean in which late steps count most
  float growth; // log2 of the gain up to the checkpoint, from the last one in the first half of the steps

  // The best return.
  float log2_gap, log2_multiplier;
  float log2_rest; // of the gain without the checkpoint's own step
  uint period;     // 0: there was none

  // The flattest step of all, as an exponent and log2 of the rest; and the last that was clearly flatter.
  int least_exponent;
  float least_rest, log2_record;
  uint record_step;

  float slope_sum; // of the squared slopes by the pixel
  uint trap;
#if !CONFORMAL
  Map since, lap; // the whole derivative since the checkpoint, and over the best return
#endif
};

// Set once: log2 of what makes a dip's orbit as large as the whole set's.
float log2_scale;

float log2_size(Wide a) {
  return 0.5 * log2(max(squared(a.m), 1)) + float(a.e);
}

float log2_size(Tangent a) {
  float sum = 0;
  EACH_VARIABLE(v, sum += squared(a.parts[v]);)
  return 0.5 * log2(max(sum, 1e-30)) + float(a.exponent);
}

// Keeps its direction, which tends to that of the cycle's weakest pull.
Tangent of_length_one(Tangent a) {
  bool is_lost = a.exponent == VKF_ZERO_EXPONENT;
  EACH_VARIABLE(v, a.parts[v] = is_lost ? vec2(1, 0.4) : a.parts[v];)
  float sum = 0;
  EACH_VARIABLE(v, sum += squared(a.parts[v]);)
  EACH_VARIABLE(v, a.parts[v] *= inversesqrt(sum);)
  a.exponent = 0;
  return a;
}

#if !CONFORMAL
#define EACH_BLOCK(statements) EACH_VARIABLE(v, EACH_VARIABLE(by, { const int block = v * VARIABLES + by; statements }))

Map no_map() {
  Map map;
  EACH_BLOCK(map.by_state[block] = v == by ? vec4(1, 0, 0, 1) : vec4(0);)
  map.state_exponent = 0;
  return map;
}

Map compose(Map after, Map before) {
  Map both;
  float size = 0;
  EACH_BLOCK({
    vec4 sum = vec4(0);
    EACH_VARIABLE(k, sum += vec4(apply(after.by_state[v * VARIABLES + k], before.by_state[k * VARIABLES + by].xy),
                                 apply(after.by_state[v * VARIABLES + k], before.by_state[k * VARIABLES + by].zw));)
    both.by_state[block] = sum;
    size = largest(vec2(size, largest(vec2(largest(sum.xy), largest(sum.zw)))));
  })
  int shift = exponent_of(size);
  EACH_BLOCK(both.by_state[block] *= shift > -127 ? two_to(-shift) : 0;)
  both.state_exponent = shift > -127 ? clamp(after.state_exponent + before.state_exponent + shift, VKF_ZERO_EXPONENT, VKF_OVERFLOW_EXPONENT)
                                     : VKF_ZERO_EXPONENT;
  return both;
}

// Of its largest eigenvalue, from the size of a high power.
float log2_radius(Map map) {
  float sum = float(map.state_exponent), weight = 1;
  REPEAT {
    map.state_exponent = 0;
    map = compose(map, map);
    weight /= 2;
    sum += weight * float(map.state_exponent);
  END_WHILE(weight > 1e-7);
  return sum;
}
#endif

CycleFinder start_finder() {
  CycleFinder finder;
  finder.n = finder.checkpoint_step = finder.first = finder.period = finder.record_step = 0;
  finder.point = vec2(NEVER);
  finder.slope = Wide(vec2(1, 0), VKF_OVERFLOW_EXPONENT);
  EACH_VARIABLE(v, finder.gain.parts[v] = vec2(1, 0.4);)
  finder.gain.exponent = 0;
  finder.fall = finder.pace = finder.growth = finder.log2_multiplier = finder.log2_rest = finder.least_rest = finder.slope_sum = 0;
  finder.log2_gap = finder.log2_record = NEVER;
  finder.least_exponent = VKF_OVERFLOW_EXPONENT;
  finder.trap = TRAP == VKF_TRAP_IMAGE ? 0 : floatBitsToUint(VKF_TRAP_FAR);
#if !CONFORMAL
  finder.since = finder.lap = no_map();
#endif
  return finder;
}

// A slow orbit has so many laps that their mean is exact long before the last one is. That tells no period.
bool has_settled(CycleFinder finder) {
  bool is_slow = INSIDE == VKF_INSIDE_DISTANCE && !FIXED_CYCLE && abs(finder.log2_multiplier) < SLOW_LAP;
  return finder.fall < (is_slow ? LOG2_SETTLED / 2 : LOG2_SETTLED);
}

// With a return that has that gain. A step's weight is the fifth power of its distance from the first checkpoint.
float pace_with(CycleFinder finder, float log2_gain) {
  float steps = float(finder.n - finder.checkpoint_step);
  return finder.pace + 6 * (log2_gain - finder.pace * steps) / (float(finder.n - finder.first) + 5 * steps);
}

CycleFinder finder_skip(CycleFinder finder, Map map, uint steps) {
  finder.n += steps;
  finder.gain = normalized(carry(map, finder.gain));
#if !CONFORMAL
  finder.since = compose(map, finder.since);
#endif
  return finder;
}

// Without logarithms, which are dear at every step.
bool is_flatter(Wide a, Wide b, const float log2_by) {
  return max(squared(a.m), 1) * two_to(2 * clamp(a.e - b.e, -8, 8)) < max(squared(b.m), 1) * exp2(2 * log2_by);
}

// How unlike the checkpoint a step is. A change of slope counts as the change of the multiplier that it makes.
float log2_gap_of(CycleFinder finder, vec2 point, Wide slope, float log2_rest) {
  float of_slope = log2_size(wide_add(slope, Wide(-finder.slope.m, finder.slope.e))) + log2_rest;
  float of_point = log2(max(largest(point - finder.point) / (1 + largest(point)), 1e-30));
  bool is_in_step = (finder.n - finder.checkpoint_step) % (POSITIONS - REPEAT_FROM) == 0;
  return all(bvec2(is_in_step, finder.checkpoint_step != 0)) ? max(of_slope, of_point) : NEVER;
}

CycleFinder finder_cycle(CycleFinder finder, vec2 point, Wide slope, float log2_rest) {
  float log2_gap = log2_gap_of(finder, point, slope, log2_rest), log2_gain = log2_size(finder.gain);
  bool returns = log2_gap < LOG2_RETURN;
  if (any(bvec2(returns, log2_gap < min(finder.log2_gap, 0)))) {
    finder.log2_gap = log2_gap;
    finder.log2_multiplier = log2_gain;
    finder.log2_rest = log2_rest;
    finder.period = finder.n - finder.checkpoint_step;
#if !CONFORMAL
    finder.lap = finder.since;
#endif
  }
  // A checkpoint goes stale only where the orbit may be settling, since each new one costs skips. A late one would
  // have no time to be returned to.
  bool may_settle = any(bvec2(log2_gain < LOG2_EXPANDING, FIXED_CYCLE && finder.slope_sum > exp2(2 * LOG2_UNSEEN)));
  bool is_stale = all(bvec4(finder.checkpoint_step != 0, finder.n > 2 * finder.checkpoint_step + 16, may_settle, finder.n < params.limit / 2));
  if (any(bvec3(returns, is_flatter(slope, finder.slope, LOG2_FLATTER), is_stale))) {
    finder.log2_gap = all(bvec2(!returns, any(bvec2(is_stale, is_flatter(slope, finder.slope, -1))))) ? NEVER : finder.log2_gap;
    // The first return may be after several laps, so it takes two to settle.
    finder.fall = returns ? min(finder.fall + max(log2_gain, LOG2_SETTLED * 0.6), 2 * LOG2_EXPANDING) : 0;
    finder.pace = returns ? pace_with(finder, log2_gain) : 0;
    finder.first = returns ? finder.first : finder.n;
    finder.growth = finder.n < params.limit / 2 ? 0 : finder.growth + log2_gain;
    finder.point = point;
    finder.slope = slope;
    finder.checkpoint_step = finder.n;
    finder.gain = of_length_one(finder.gain);
#if !CONFORMAL
    finder.since = no_map();
#endif
  }
  return finder;
}

// A trap sees the orbit enlarged, so that every bulb and minibrot has it where the whole set does. In a Julia set
// it forgets as the view spreads, and so stops forgetting as the orbit settles.
uint finder_trap(CycleFinder finder, Wide z, Wide slope, float log2_spread, float sum_before) {
  float log2_radius = (log2_size(slope) - log2(params.order + 1)) / params.order + log2_scale;
  vec2 enlarged = direction(TAME ? z.m : slope.m) * exp2(clamp(log2_radius, -60, 20));
  if (TRAP == VKF_TRAP_IMAGE)
    return visit_picture(finder.trap, enlarged, log2_spread + log2_scale);
  float unseen = exp2(2 * LOG2_UNSEEN), forgotten = FIXED_CYCLE ? log2((finder.slope_sum + unseen) / (sum_before + unseen)) / 32 : 0;
  return floatBitsToUint(min(uintBitsToFloat(finder.trap) + forgotten, trap_distance(moderated(enlarged, false))));
}

// Through the step from `z` to `point`. A view's height spans 2^log2_spread at `z`.
CycleFinder finder_step(CycleFinder finder, Wide z, vec2 point, Map map, float log2_spread) {
  Wide slope = widen(map.by_state[0].xy, map.state_exponent);
  float log2_rest = log2_size(finder.gain), sum_before = finder.slope_sum;
  finder = finder_skip(finder, map, 1);
  if (FIXED_CYCLE)
    finder.slope_sum += exp2(2 * clamp(log2_spread + log2_lens(), -60, 40));
  // The first step from a critical point is flat for every pixel.
  if (all(bvec2(!FIXED_CYCLE, finder.n == 1)))
    return finder;

  if (APPROACHES) {
    float rest = log2_size(Wide(slope.m, 0));
    if (float(slope.e - finder.least_exponent) + rest < finder.least_rest) {
      finder.least_exponent = slope.e;
      finder.least_rest = rest;
    }
    if (log2_size(slope) < finder.log2_record + LOG2_FLATTER) {
      finder.log2_record = log2_size(slope);
      finder.record_step = finder.n;
    }
  }
  if (INSIDE == VKF_INSIDE_TRAP)
    finder.trap = finder_trap(finder, z, slope, log2_spread, sum_before);
  return finder_cycle(finder, point, slope, log2_rest);
}

// A skip may not pass over a step that is flatter than this.
float log2_least_skipped;
#define MAY_SKIP(texel) (uintBitsToFloat(read_reference((texel) + 1).z) > log2_least_skipped)

// Takes log2 of the sizes of the offset and of the place, and of the view's spread in each. Gives those for which
// a skip must hold.
vec2 limit_skips(CycleFinder finder, vec2 sizes, vec2 spread) {
  // Returns to a cycle that repels are of no interest.
  log2_least_skipped = log2_size(finder.slope) + (finder.fall > LOG2_EXPANDING ? LOG2_FLATTER : -LOG2_FLATTER);
  if (INSIDE == VKF_INSIDE_TRAP && !FIXED_CYCLE && stage != VKF_STAGE_SCALE)
    log2_least_skipped = max(log2_least_skipped, log2(params.order + 1) + params.order * (params.log2_trap_reach - log2_scale));
  return FIXED_CYCLE ? max(sizes, vec2(spread.x - LOG2_UNSEEN - 4, sizes.y)) : sizes;
}

// What only approaches need shares its words with what they do not.
CycleFinder load_finder(uint at) {
  CycleFinder finder;
  uvec4 steps = read_queue(at), exponents = read_queue(at + 1);
  vec4 checkpoint = uintBitsToFloat(read_queue(at + 2)), best = uintBitsToFloat(read_queue(at + 3));
  uvec4 rest = read_queue(at + 4);
  finder.n = steps.x;
  finder.checkpoint_step = steps.y;
  finder.pace = uintBitsToFloat(steps.z);
  finder.period = steps.w;
  finder.point = checkpoint.xy;
  finder.slope = Wide(checkpoint.zw, int(exponents.x));
  finder.gain.exponent = int(exponents.y);
  finder.least_exponent = int(exponents.z);
  finder.record_step = finder.first = exponents.w;
  finder.fall = best.x;
  finder.log2_gap = best.y;
  finder.log2_multiplier = best.z;
  finder.log2_rest = best.w;
  finder.least_rest = finder.growth = uintBitsToFloat(rest.x);
  finder.log2_record = uintBitsToFloat(rest.y);
  finder.slope_sum = uintBitsToFloat(rest.z);
  finder.trap = rest.w;
  EACH_VARIABLE(v, finder.gain.parts[v] = uintBitsToFloat(read_queue(at + 5 + v).xy);)
#if !CONFORMAL
  finder.since.state_exponent = int(read_queue(at + 5).z);
  finder.lap.state_exponent = int(read_queue(at + 5).w);
  EACH_BLOCK({
    finder.since.by_state[block] = uintBitsToFloat(read_queue(at + 5 + VARIABLES + 2 * block));
    finder.lap.by_state[block] = uintBitsToFloat(read_queue(at + 6 + VARIABLES + 2 * block));
  })
#endif
  return finder;
}

void save_finder(uint at, CycleFinder finder) {
  queue[at] = uvec4(finder.n, finder.checkpoint_step, floatBitsToUint(finder.pace), finder.period);
  queue[at + 1] = uvec4(finder.slope.e, finder.gain.exponent, finder.least_exponent, APPROACHES ? finder.record_step : finder.first);
  queue[at + 2] = floatBitsToUint(vec4(finder.point, finder.slope.m));
  queue[at + 3] = floatBitsToUint(vec4(finder.fall, finder.log2_gap, finder.log2_multiplier, finder.log2_rest));
  queue[at + 4] = uvec4(floatBitsToUint(vec3(APPROACHES ? finder.least_rest : finder.growth, finder.log2_record, finder.slope_sum)), finder.trap);
  EACH_VARIABLE(v, queue[at + 5 + v].xy = floatBitsToUint(finder.gain.parts[v]);)
#if !CONFORMAL
  queue[at + 5].zw = uvec2(finder.since.state_exponent, finder.lap.state_exponent);
  EACH_BLOCK({
    queue[at + 5 + VARIABLES + 2 * block] = floatBitsToUint(finder.since.by_state[block]);
    queue[at + 6 + VARIABLES + 2 * block] = floatBitsToUint(finder.lap.by_state[block]);
  })
#endif
}
