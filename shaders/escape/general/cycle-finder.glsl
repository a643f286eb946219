// Watches an orbit that does not escape until it has settled on a cycle: see docs/deep-zoom.md.
//
// One step is the mark: the flattest of late, which in a cycle is its dip toward a critical point. Only there do
// floats tell a deep orbit's points apart. A later step that is like the mark is a return, and the next mark.

layout(constant_id = VKF_CONSTANT_INSIDE) const int INSIDE = VKF_INSIDE_DISTANCE;
// The cycle is the same for all pixels, as in a Julia set.
layout(constant_id = VKF_CONSTANT_FIXED_CYCLE) const bool FIXED_CYCLE = false;

const bool APPROACHES = INSIDE == VKF_INSIDE_APPROACH || INSIDE == VKF_INSIDE_APPROACH_STEP;

const float LOG2_RETURN = -10, LOG2_SETTLED = -16, LOG2_EXPANDING = 8;
const float LOG2_FLATTER = -1.0 / 16; // by which a step must beat another
const float LOG2_UNSEEN = -20;        // a view that has spread less adds nothing to a Julia set's colors
const float SLOW_LAP = 1.0 / 64;      // log2 of the gain
const float NEVER = 1e30;

struct Watch {
  uint n;
  // The mark: the point that it gave, its slope, and its step.
  vec2 point;
  Wide slope;
  uint marked;
  Tangent gain; // since the mark
  float fall;   // log2 of the gain over the returns that led to the mark
  uint first;   // the mark at which those began
  float pace;   // log2 of their gain a step, as a mean in which late steps count most
  float growth; // log2 of the gain up to the mark, from the last one in the first half of the steps

  // The best return.
  float log2_gap, log2_multiplier;
  float log2_rest; // of the gain without the mark's own step
  uint period;     // 0: there was none

  // The flattest step of all, as an exponent and log2 of the rest; and the last that was clearly flatter.
  int least_exponent;
  float least_rest, log2_record;
  uint record_step;

  float slope_sum; // of the squared slopes by the pixel
  uint trap;
#if !CONFORMAL
  Map since, lap; // the whole derivative since the mark, and over the best return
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

Watch start_watch() {
  Watch watch;
  watch.n = watch.marked = watch.first = watch.period = watch.record_step = 0;
  watch.point = vec2(NEVER);
  watch.slope = Wide(vec2(1, 0), VKF_OVERFLOW_EXPONENT);
  EACH_VARIABLE(v, watch.gain.parts[v] = vec2(1, 0.4);)
  watch.gain.exponent = 0;
  watch.fall = watch.pace = watch.growth = watch.log2_multiplier = watch.log2_rest = watch.least_rest = watch.slope_sum = 0;
  watch.log2_gap = watch.log2_record = NEVER;
  watch.least_exponent = VKF_OVERFLOW_EXPONENT;
  watch.trap = TRAP == VKF_TRAP_IMAGE ? 0 : floatBitsToUint(VKF_TRAP_FAR);
#if !CONFORMAL
  watch.since = watch.lap = no_map();
#endif
  return watch;
}

// A slow orbit has so many laps that their mean is exact long before the last one is. That tells no period.
bool has_settled(Watch watch) {
  bool is_slow = INSIDE == VKF_INSIDE_DISTANCE && !FIXED_CYCLE && abs(watch.log2_multiplier) < SLOW_LAP;
  return watch.fall < (is_slow ? LOG2_SETTLED / 2 : LOG2_SETTLED);
}

// With a return that has that gain. A step's weight is the fifth power of its distance from the first mark.
float pace_with(Watch watch, float log2_gain) {
  float steps = float(watch.n - watch.marked);
  return watch.pace + 6 * (log2_gain - watch.pace * steps) / (float(watch.n - watch.first) + 5 * steps);
}

Watch watch_skip(Watch watch, Map map, uint steps) {
  watch.n += steps;
  watch.gain = normalized(carry(map, watch.gain));
#if !CONFORMAL
  watch.since = compose(map, watch.since);
#endif
  return watch;
}

// Without logarithms, which are dear at every step.
bool is_flatter(Wide a, Wide b, const float log2_by) {
  return max(squared(a.m), 1) * two_to(2 * clamp(a.e - b.e, -8, 8)) < max(squared(b.m), 1) * exp2(2 * log2_by);
}

// How unlike the mark a step is. A change of slope counts as the change of the multiplier that it makes.
float log2_gap_of(Watch watch, vec2 point, Wide slope, float log2_rest) {
  float of_slope = log2_size(wide_add(slope, Wide(-watch.slope.m, watch.slope.e))) + log2_rest;
  float of_point = log2(max(largest(point - watch.point) / (1 + largest(point)), 1e-30));
  bool is_in_step = (watch.n - watch.marked) % (POSITIONS - REPEAT_FROM) == 0;
  return all(bvec2(is_in_step, watch.marked != 0)) ? max(of_slope, of_point) : NEVER;
}

Watch watch_cycle(Watch watch, vec2 point, Wide slope, float log2_rest) {
  float log2_gap = log2_gap_of(watch, point, slope, log2_rest), log2_gain = log2_size(watch.gain);
  bool returns = log2_gap < LOG2_RETURN;
  if (any(bvec2(returns, log2_gap < min(watch.log2_gap, 0)))) {
    watch.log2_gap = log2_gap;
    watch.log2_multiplier = log2_gain;
    watch.log2_rest = log2_rest;
    watch.period = watch.n - watch.marked;
#if !CONFORMAL
    watch.lap = watch.since;
#endif
  }
  // A mark goes stale only where the orbit may be settling, since each new one costs skips. A late one would
  // have no time to be returned to.
  bool may_settle = any(bvec2(log2_gain < LOG2_EXPANDING, FIXED_CYCLE && watch.slope_sum > exp2(2 * LOG2_UNSEEN)));
  bool is_stale = all(bvec4(watch.marked != 0, watch.n > 2 * watch.marked + 16, may_settle, watch.n < params.limit / 2));
  if (any(bvec3(returns, is_flatter(slope, watch.slope, LOG2_FLATTER), is_stale))) {
    watch.log2_gap = all(bvec2(!returns, any(bvec2(is_stale, is_flatter(slope, watch.slope, -1))))) ? NEVER : watch.log2_gap;
    // The first return may be after several laps, so it takes two to settle.
    watch.fall = returns ? min(watch.fall + max(log2_gain, LOG2_SETTLED * 0.6), 2 * LOG2_EXPANDING) : 0;
    watch.pace = returns ? pace_with(watch, log2_gain) : 0;
    watch.first = returns ? watch.first : watch.n;
    watch.growth = watch.n < params.limit / 2 ? 0 : watch.growth + log2_gain;
    watch.point = point;
    watch.slope = slope;
    watch.marked = watch.n;
    watch.gain = of_length_one(watch.gain);
#if !CONFORMAL
    watch.since = no_map();
#endif
  }
  return watch;
}

// A trap sees the orbit enlarged, so that every bulb and minibrot has it where the whole set does. In a Julia set
// it forgets as the view spreads, and so stops forgetting as the orbit settles.
uint watch_trap(Watch watch, Wide z, Wide slope, float log2_spread, float sum_before) {
  float log2_radius = (log2_size(slope) - log2(params.order + 1)) / params.order + log2_scale;
  vec2 enlarged = direction(TAME ? z.m : slope.m) * exp2(clamp(log2_radius, -60, 20));
  if (TRAP == VKF_TRAP_IMAGE)
    return visit_picture(watch.trap, enlarged, log2_spread + log2_scale);
  float unseen = exp2(2 * LOG2_UNSEEN), forgotten = FIXED_CYCLE ? log2((watch.slope_sum + unseen) / (sum_before + unseen)) / 32 : 0;
  return floatBitsToUint(min(uintBitsToFloat(watch.trap) + forgotten, trap_distance(moderated(enlarged, false))));
}

// Through the step from `z` to `point`. A view's height spans 2^log2_spread at `z`.
Watch watch_step(Watch watch, Wide z, vec2 point, Map map, float log2_spread) {
  Wide slope = widen(map.by_state[0].xy, map.state_exponent);
  float log2_rest = log2_size(watch.gain), sum_before = watch.slope_sum;
  watch = watch_skip(watch, map, 1);
  if (FIXED_CYCLE)
    watch.slope_sum += exp2(2 * clamp(log2_spread + log2_lens(), -60, 40));
  // The first step from a critical point is flat for every pixel.
  if (all(bvec2(!FIXED_CYCLE, watch.n == 1)))
    return watch;

  if (APPROACHES) {
    float rest = log2_size(Wide(slope.m, 0));
    if (float(slope.e - watch.least_exponent) + rest < watch.least_rest) {
      watch.least_exponent = slope.e;
      watch.least_rest = rest;
    }
    if (log2_size(slope) < watch.log2_record + LOG2_FLATTER) {
      watch.log2_record = log2_size(slope);
      watch.record_step = watch.n;
    }
  }
  if (INSIDE == VKF_INSIDE_TRAP)
    watch.trap = watch_trap(watch, z, slope, log2_spread, sum_before);
  return watch_cycle(watch, point, slope, log2_rest);
}

// A skip may not pass over a step that is flatter than this.
float log2_least_skipped;
#define MAY_SKIP(texel) (uintBitsToFloat(read_reference((texel) + 1).z) > log2_least_skipped)

// Takes log2 of the sizes of the offset and of the place, and of the view's spread in each. Gives those for which
// a skip must hold.
vec2 limit_skips(Watch watch, vec2 sizes, vec2 spread) {
  // Returns to a cycle that repels are of no interest.
  log2_least_skipped = log2_size(watch.slope) + (watch.fall > LOG2_EXPANDING ? LOG2_FLATTER : -LOG2_FLATTER);
  if (INSIDE == VKF_INSIDE_TRAP && !FIXED_CYCLE && stage != VKF_STAGE_SCALE)
    log2_least_skipped = max(log2_least_skipped, log2(params.order + 1) + params.order * (params.log2_trap_reach - log2_scale));
  return FIXED_CYCLE ? max(sizes, vec2(spread.x - LOG2_UNSEEN - 4, sizes.y)) : sizes;
}

// What only approaches need shares its words with what they do not.
Watch load_watch(uint at) {
  Watch watch;
  uvec4 steps = read_queue(at), exponents = read_queue(at + 1);
  vec4 mark = uintBitsToFloat(read_queue(at + 2)), best = uintBitsToFloat(read_queue(at + 3));
  uvec4 rest = read_queue(at + 4);
  watch.n = steps.x;
  watch.marked = steps.y;
  watch.pace = uintBitsToFloat(steps.z);
  watch.period = steps.w;
  watch.point = mark.xy;
  watch.slope = Wide(mark.zw, int(exponents.x));
  watch.gain.exponent = int(exponents.y);
  watch.least_exponent = int(exponents.z);
  watch.record_step = watch.first = exponents.w;
  watch.fall = best.x;
  watch.log2_gap = best.y;
  watch.log2_multiplier = best.z;
  watch.log2_rest = best.w;
  watch.least_rest = watch.growth = uintBitsToFloat(rest.x);
  watch.log2_record = uintBitsToFloat(rest.y);
  watch.slope_sum = uintBitsToFloat(rest.z);
  watch.trap = rest.w;
  EACH_VARIABLE(v, watch.gain.parts[v] = uintBitsToFloat(read_queue(at + 5 + v).xy);)
#if !CONFORMAL
  watch.since.state_exponent = int(read_queue(at + 5).z);
  watch.lap.state_exponent = int(read_queue(at + 5).w);
  EACH_BLOCK({
    watch.since.by_state[block] = uintBitsToFloat(read_queue(at + 5 + VARIABLES + 2 * block));
    watch.lap.by_state[block] = uintBitsToFloat(read_queue(at + 6 + VARIABLES + 2 * block));
  })
#endif
  return watch;
}

void save_watch(uint at, Watch watch) {
  queue[at] = uvec4(watch.n, watch.marked, floatBitsToUint(watch.pace), watch.period);
  queue[at + 1] = uvec4(watch.slope.e, watch.gain.exponent, watch.least_exponent, APPROACHES ? watch.record_step : watch.first);
  queue[at + 2] = floatBitsToUint(vec4(watch.point, watch.slope.m));
  queue[at + 3] = floatBitsToUint(vec4(watch.fall, watch.log2_gap, watch.log2_multiplier, watch.log2_rest));
  queue[at + 4] = uvec4(floatBitsToUint(vec3(APPROACHES ? watch.least_rest : watch.growth, watch.log2_record, watch.slope_sum)), watch.trap);
  EACH_VARIABLE(v, queue[at + 5 + v].xy = floatBitsToUint(watch.gain.parts[v]);)
#if !CONFORMAL
  queue[at + 5].zw = uvec2(watch.since.state_exponent, watch.lap.state_exponent);
  EACH_BLOCK({
    queue[at + 5 + VARIABLES + 2 * block] = floatBitsToUint(watch.since.by_state[block]);
    queue[at + 6 + VARIABLES + 2 * block] = floatBitsToUint(watch.lap.by_state[block]);
  })
#endif
}
