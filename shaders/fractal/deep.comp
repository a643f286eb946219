#version 450
#extension GL_GOOGLE_include_directive : require

// Iterates each point as an offset z from a reference orbit Z, in fp32, at any depth.
//
// A point alternates between two kinds of step. Plain steps use ordinary floats. A wide step has separate
// exponents, decides escapes, and ends with the longest valid skip. Which comes next depends only on the
// point's state, so a pause changes no arithmetic.

#define real float
#define real2 vec2

#include "fractal/abi.h"
#include "common/buffers.glsl"

#include "fractal/batch.glsl"
#include "fractal/complex.glsl"
#include "fractal/formula.glsl"
#include "fractal/perturb.glsl"
#include "fractal/traits.glsl"
#include "fractal/wide.glsl"

#include "fractal/iterate.glsl"

BUFFER(3, reference, Reference, reference_texels, read_reference)

// A do-while loop: REPEAT { ... END_WHILE(condition);
// lavapipe 22 recomputes a loop's results for invocations that left it early. That gives the same values
// with texel fetches, but not with storage-buffer reads, which are masked. So with those (TEST_FIRST) the
// test comes first, at the price of a masked extra trip there.
#ifdef TEST_FIRST
#define REPEAT for (bool again = push.steps > 0; again;)
#define END_WHILE(condition) again = (condition); }
#else
#define REPEAT do
#define END_WHILE(condition) } while (condition)
#endif

const uint STRIDE = HAS_FOLD(VKF_FOLDS_AFTER) ? 2 : 1;
const uint WIDE_STEP_COST = 8;
const int NEVER_INTERIOR = 0x20000000;

const uint PLAIN = 0, WIDE = 1, ESCAPED = 2, INTERIOR = 3, UNDECIDED = 4;

struct State {
  Wide z;
  uint at; // texel of the reference step
  uint n;
  // Interior detection: |dz_n/dz_1|^(2/(p-1)), which only an attracting cycle makes tiny.
  float gain;
  int gain_exponent;
  Traits traits;
};

struct Step {
  vec2 Z, raised;
  float wide_below;
  uint mark;
};

Step load_step(uint at) {
  uvec4 bits = read_reference(at);
  vec2 raised = STRIDE == 2 ? uintBitsToFloat(read_reference(at + 1).xy) : vec2(0);
  return Step(uintBitsToFloat(bits.xy), raised, uintBitsToFloat(bits.z), bits.w);
}

void multiply_gain(inout float gain, inout int exponent, float factor) {
  precise float product = gain * factor;
  int bits = floatBitsToInt(product);
  gain = intBitsToFloat(bits & 0x7fffff | 0x3f800000);
  exponent += (bits >> 23) - 127;
}

// Set once in main: inside a loop, lavapipe would load them again on every trip.
Step critical[BLOCK];
float gain_per_step, near_bailout;
vec2 plain_c;
Wide wide_c;
uint critical_step, limit;

// Takes up to BLOCK plain steps, and stops short at one that must be wide.
uint plain_block(inout State state, inout vec2 kept_z) {
  // The steps are fetched ahead, so that no fetch waits for the decision to rebase.
  Step ahead[BLOCK];
  [[unroll]] for (int i = 0; i < BLOCK; i++) ahead[i] = load_step(state.at + i * STRIDE);

  vec2 z = kept_z;
  State next = state;
  bool moving = state.n + BLOCK <= limit;
  [[unroll]] for (int i = 0; i < BLOCK; i++) {
    precise vec2 w = ahead[i].Z + z;
    float z_size = squared(z), w_size = squared(w);
    bool closer = w_size < z_size;
    bool rebase = closer || ahead[i].wide_below < 0;
    moving = all(bvec4(moving, w_size < near_bailout, z_size >= ahead[i].wide_below,
                       any(bvec2(!rebase, w_size >= critical[0].wide_below))));
    if (rebase) {
      z = w;
      next.at = critical_step;
      // Constant bounds, or Mesa unrolls neither loop.
      [[unroll]] for (int j = 0; j < BLOCK; j++) if (j >= i) ahead[j] = critical[max(j - i, 0)];
    }
    vec2 quotient = power_quotient(ahead[i].Z, w);
    vec2 folded = offset_before(ahead[i].Z, z);
    if (STRIDE == 1) {
      z = multiply_add(quotient, folded, JULIA ? NOTHING : plain_c);
    } else {
      precise vec2 sum = offset_after(ahead[i].raised, times(quotient, folded)) + (JULIA ? NOTHING : plain_c);
      z = sum;
    }
    next.at += STRIDE;
    next.n++;
    next.traits = step_traits(next.traits, w);
    multiply_gain(next.gain, next.gain_exponent, w_size * gain_per_step);
    // In a Julia set any point may pass close to 0, so the gain counts only from the last such pass.
    if (JULIA && closer)
      next.gain_exponent = 0;
    if (moving) {
      state = next;
      kept_z = z;
    }
  }
  state.traits = rescale(state.traits);
  state.gain_exponent = min(state.gain_exponent, NEVER_INTERIOR);
  return state.gain_exponent < params.interior_exponent ? INTERIOR : moving ? PLAIN : WIDE;
}

// Floats cannot tell whether Z + z has escaped when |Z| is very nearly the radius, as at c = -2.
bool crosses_gap(vec2 Z, Wide z, vec2 w, uvec4 gap) {
  precise float growth = dot(z.m, Z + w);
  return growth >= uintBitsToFloat(gap.x) * two_to(clamp(int(gap.y) - z.e, -126, 64));
}

Traits skip_traits(Traits traits, Wide w, vec2 a, uvec4 scales, mat2 b, vec4 extras) {
  if (VISITS) {
    float measure = visit(traits.measure, at_exponent(w, 0)) * extras.z;
    precise float sum = measure + extras.y;
    traits.measure = STRIPES ? sum : min(measure, extras.y);
  }
  if (SLOPES) {
    vec2 mirror = vec2(1, extras.x);
    precise vec4 slopes = vec4(times(a, formula_tangent(w.m, traits.du) * mirror),
                               times(a, formula_tangent(w.m, traits.dv) * mirror));
    int carried = max(traits.exponent + (POWER - 1) * w.e, VKF_ZERO_EXPONENT) + int(scales.z);
    int added = JULIA ? carried : int(scales.w) + params.height_exponent;
    traits.exponent = max(carried, added);
    if (!JULIA)
      slopes = slopes * two_to(carried - traits.exponent) +
               vec4(b[0], b[1]) * (params.height * two_to(added - traits.exponent));
    traits.du = slopes.xy;
    traits.dv = slopes.zw;
  }
  return rescale(traits);
}

uint critical_skip;

// `step` is the reference step at the state's position, before and after. On escape, state.z is the point.
uint wide_step(inout State state, inout Step step, inout uint work) {
  uvec4 mark = read_reference(step.mark), more = read_reference(step.mark + 1);
  Parts Z = split(step.Z, ivec2(mark.xy));
  Wide z = state.z;
  int scale = max(max(Z.e.x, Z.e.y), z.e);
  vec2 scaled_Z = parts_at_exponent(Z, scale), scaled_z = at_exponent(z, scale);
  precise vec2 scaled_w = scaled_Z + scaled_z;
  Wide w = widen(scaled_w, scale);

  vec2 plain_w = at_exponent(w, 0);
  bool outside = more.y != 0 && z.e < -8 ? crosses_gap(step.Z, z, plain_w, more)
                                         : squared(w.m * two_to(min(w.e, 32))) >= params.bailout * params.bailout;
  uint outcome = outside && state.n > 0 ? ESCAPED : state.n >= limit ? UNDECIDED : WIDE;

  State next = state;
  next.at = mark.w != 0 ? mark.w : state.at;
  uint skip = mark.z;
  Parts raised = split(step.raised, ivec2(more.zw));
  bool closer = squared(scaled_w) < squared(scaled_z);
  if (closer || step.wide_below < 0) {
    z = w;
    Z = raised = Parts(vec2(0), ivec2(VKF_ZERO_EXPONENT));
    scale = w.e;
    scaled_Z = vec2(0);
    scaled_w = w.m;
    next.at = critical_step;
    skip = critical_skip;
  }
  vec2 change = times(power_quotient(scaled_Z, scaled_w), offset_before(parts_at_exponent(Z, z.e), z.m));
  int change_exponent = z.e + (POWER - 1) * scale;
  Wide d = widen(offset_after(parts_at_exponent(raised, change_exponent), change), change_exponent);

  // The last skip of every chain is the single step, which is always valid.
  float log2_d = rough_log2(d), log2_c = rough_log2(wide_c);
  uint room = max(limit - state.n, 1u);
  uvec4 bounds;
  bool valid;
  REPEAT {
    bounds = read_reference(skip);
    valid = all(bvec3(log2_d < uintBitsToFloat(bounds.x), JULIA || log2_c < uintBitsToFloat(bounds.y),
                      bounds.z <= room));
    skip = valid ? skip : bounds.w;
    work++;
  END_WHILE(!valid);

  uvec4 scales = read_reference(skip + 1);
  vec2 a = uintBitsToFloat(scales.xy);
  vec4 columns = uintBitsToFloat(read_reference(skip + 2));
  vec4 extras = FOLDS != 0 || VISITS ? uintBitsToFloat(read_reference(skip + 4)) : vec4(1);
  vec4 series = uintBitsToFloat(read_reference(skip + 3));
  vec2 t = at_exponent(d, int(uintBitsToFloat(bounds.x))), mirror = vec2(1, extras.x);
  vec2 bent = times(d.m, multiply_add(multiply_add(series.zw, t, series.xy), t, vec2(1, 0)));
  Wide carried = Wide(times(a, bent * mirror), d.e + int(scales.z));
  // From here on, a is the skip's derivative at d.
  a = times(a, multiply_add(multiply_add(3 * series.zw, t, 2 * series.xy), t, vec2(1, 0)) * mirror);
  precise vec2 added = columns.xy * wide_c.m.x + columns.zw * wide_c.m.y;
  next.z = JULIA ? widen(carried.m, carried.e) : wide_add(carried, Wide(added, wide_c.e + int(scales.w)));
  next.at += bounds.z * STRIDE;
  next.n += bounds.z;
  next.traits = skip_traits(state.traits, w, a, scales, mat2(columns), extras);

  multiply_gain(next.gain, next.gain_exponent, max(squared(w.m), 1) * gain_per_step);
  next.gain_exponent += 2 * w.e;
  if (JULIA ? closer : state.n == 0)
    next.gain_exponent = 0;
  int a_whole = int(floor(float(2 * int(scales.z)) / float(POWER - 1)));
  float a_rest = float(2 * int(scales.z) - a_whole * (POWER - 1));
  multiply_gain(next.gain, next.gain_exponent,
                POWER == 2 ? squared(a) : exp2((log2(max(squared(a), 1e-9)) + a_rest) / float(POWER - 1)));
  next.gain_exponent = min(next.gain_exponent + a_whole, NEVER_INTERIOR);
  work += WIDE_STEP_COST;

  if (outcome != WIDE) {
    state.z = w;
    return outcome;
  }
  state = next;
  step = load_step(state.at);
  if (state.gain_exponent < params.interior_exponent)
    return INTERIOR;
  return squared(at_exponent(state.z, 0)) < step.wide_below ? WIDE : PLAIN;
}

State start_state() {
  precise vec2 offset = params.shape.xy * wide_c.m.x + params.shape.zw * wide_c.m.y;
  return State(widen(JULIA ? offset : vec2(0), wide_c.e), params.first_step, 0, 1, JULIA ? NEVER_INTERIOR : 0,
               start_traits());
}

State load_state(uint entry) {
  uvec4 point = read_queue(entry + 1), gain = read_queue(entry + 2);
  return State(Wide(uintBitsToFloat(point.xy), int(point.z)), point.w, read_queue(entry).y,
               uintBitsToFloat(gain.x), int(gain.y), load_traits(entry));
}

void save_state(uint id, State state) {
  uint entry = claim_entries(1);
  queue[entry].x = id;
  queue[entry].y = state.n;
  queue[entry + 1] = uvec4(floatBitsToUint(state.z.m), state.z.e, state.at);
  queue[entry + 2].x = floatBitsToUint(state.gain);
  queue[entry + 2].y = uint(state.gain_exponent);
  save_traits(entry, state.traits);
}

void main() {
  uint index = min(push.first + gl_GlobalInvocationID.x, push.end - 1);
  bool fresh = push.done == 0;
  uint entry = entry_to_resume(fresh ? 0 : index);
  uint id = fresh ? index : read_queue(entry).x;

  critical_step = params.critical_step;
  limit = params.limit;
  [[unroll]] for (int i = 0; i < BLOCK; i++) critical[i] = load_step(critical_step + i * STRIDE);
  critical[0].Z = critical[0].raised = vec2(0);
  critical_skip = read_reference(critical[0].mark).z;
  gain_per_step = pow(float(POWER), 2.0 / float(POWER - 1));
  near_bailout = params.bailout * params.bailout * 0.99999;
  precise vec2 place = (place_of(id) + params.pixel_step.zw) * params.height;
  wide_c = widen(place, params.height_exponent);
  State state = start_state();
  precise vec2 offset = params.shape.xy * wide_c.m.x + params.shape.zw * wide_c.m.y;
  plain_c = at_exponent(widen(offset, wide_c.e), 0);
  if (!fresh)
    state = load_state(entry);

  uint work = 0, budget = push.steps, next;
  REPEAT {
    vec2 z = at_exponent(state.z, 0);
    uint n_before = state.n;
    REPEAT {
      next = plain_block(state, z);
      work += BLOCK;
    END_WHILE(next == PLAIN && work < budget);
    if (state.n != n_before)
      state.z = widen(z, 0);

    if (next == WIDE) {
      Step step = load_step(state.at);
      REPEAT {
        next = wide_step(state, step, work);
      END_WHILE(next == WIDE && work < budget);
    }
  END_WHILE(next <= WIDE && work < budget);
  report_work(work);

  if (push.first + gl_GlobalInvocationID.x >= push.end)
    return;
  if (next <= WIDE)
    save_state(id, state);
  else
    save_sample(id, make_sample(next == ESCAPED ? state.n : 0, next == INTERIOR, at_exponent(state.z, 0), 0,
                                state.traits));
}
