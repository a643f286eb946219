#version 450
#extension GL_GOOGLE_include_directive : require

// Iterates each point of a folded z^p + c as an offset z from a reference orbit Z, in fp32, at any depth: see docs/deep-zoom.md.
//
// A point alternates between two kinds of step. Plain steps use ordinary floats. A wide step has separate
// exponents, decides escapes, and ends with the longest valid skip. Which comes next depends only on the
// point's state, so a pause changes no arithmetic.

#define real float
#define real2 vec2
#define ENTRY_TEXELS VKF_QUEUE_ENTRY_TEXELS

#include "fractal/abi.h"
#include "common/buffers.glsl"

#include "fractal/batch.glsl"
#include "fractal/complex.glsl"
#include "fractal/folded.glsl"
#include "fractal/measures.glsl"
#include "fractal/perturb.glsl"
#include "fractal/wide.glsl"

#include "fractal/iterate.glsl"
#include "fractal/readings.glsl"
#include "fractal/table.glsl"

const uint STRIDE = HAS_FOLD(VKF_FOLDS_AFTER) ? 2 : 1;
const uint WIDE_STEP_COST = 8;
const int NEVER_INTERIOR = 0x20000000;

const uint PLAIN = 0, WIDE = 1, ESCAPED = 2, INTERIOR = 3, UNDECIDED = 4;

struct State {
  Wide z;
  uint at; // texel of the reference point
  uint n;
  // Interior detection: |dz_n/dz_1|^(2/(p-1)), which only an attracting cycle makes tiny.
  float gain;
  int gain_exponent;
  Readings readings;
};

// A point of the reference, with its z^p where the formula folds that.
struct Anchor {
  vec2 Z, raised;
  float wide_below;
  uint note;
};

Anchor load_anchor(uint at) {
  VkfReferencePoint point = load_reference_point(at), raised = load_reference_point(at + 1);
  return Anchor(vec2(point.re, point.im), STRIDE == 2 ? vec2(raised.re, raised.im) : vec2(0), point.wide_below,
                point.note);
}

void multiply_gain(inout float gain, inout int exponent, float factor) {
  precise float product = gain * factor;
  int bits = floatBitsToInt(product);
  gain = intBitsToFloat(bits & 0x7fffff | 0x3f800000);
  exponent += (bits >> 23) - 127;
}

// Set once in main: inside a loop, lavapipe would load them again on every trip.
Anchor critical[BLOCK];
float gain_per_step, near_bailout;
vec2 plain_c;
Wide wide_c;
uint critical_point, critical_skip, limit;

// Takes up to BLOCK plain steps, and stops short at one that must be wide.
uint plain_block(inout State state, inout vec2 kept_z) {
  // The points are fetched ahead, so that no fetch waits for the decision to rebase.
  Anchor ahead[BLOCK];
  [[unroll]] for (int i = 0; i < BLOCK; i++) ahead[i] = load_anchor(state.at + i * STRIDE);

  vec2 z = kept_z;
  State next = state;
  bool moving = state.n + BLOCK <= limit;
  [[unroll]] for (int i = 0; i < BLOCK; i++) {
    precise vec2 w = ahead[i].Z + z;
    float z_size = squared(z), w_size = squared(w);
    bool closer = w_size < z_size;
    bool rebases = closer || ahead[i].wide_below < 0;
    moving = all(bvec4(moving, w_size < near_bailout, z_size >= ahead[i].wide_below,
                       any(bvec2(!rebases, w_size >= critical[0].wide_below))));
    if (rebases) {
      z = w;
      next.at = critical_point;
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
    next.readings = step_readings(next.readings, w);
    multiply_gain(next.gain, next.gain_exponent, w_size * gain_per_step);
    // In a Julia set any point may pass close to 0, so the gain counts only from the last such pass.
    if (JULIA && closer)
      next.gain_exponent = 0;
    if (moving) {
      state = next;
      kept_z = z;
    }
  }
  state.readings = rescale(state.readings);
  state.gain_exponent = min(state.gain_exponent, NEVER_INTERIOR);
  return state.gain_exponent < params.interior_exponent ? INTERIOR : moving ? PLAIN : WIDE;
}

// Where a wide step starts: Z and z with their exponents, and Z and w = Z + z at one scale.
struct Footing {
  Parts Z, raised;
  Wide z;
  vec2 scaled_Z, scaled_w;
  int scale;
  bool closer; // w is closer to 0 than to Z
  uint at, skip;
};

Footing find_footing(State state, Anchor anchor, VkfReferenceNote note) {
  Parts Z = split(anchor.Z, ivec2(note.re_exponent, note.im_exponent));
  Parts raised = split(anchor.raised, ivec2(note.raised_re_exponent, note.raised_im_exponent));
  int scale = max(max(Z.e.x, Z.e.y), state.z.e);
  vec2 scaled_Z = parts_at_exponent(Z, scale), scaled_z = at_exponent(state.z, scale);
  precise vec2 scaled_w = scaled_Z + scaled_z;
  return Footing(Z, raised, state.z, scaled_Z, scaled_w, scale, squared(scaled_w) < squared(scaled_z),
                 note.same_as != 0 ? note.same_as : state.at, note.skip);
}

bool has_escaped(vec2 Z, Wide z, Wide w, VkfReferenceNote note) {
  // Floats cannot tell when |Z| is very nearly the radius, as at c = -2. Then |w|^2 - |Z|^2 must cross the gap.
  precise float growth = dot(z.m, Z + at_exponent(w, 0));
  return note.gap_exponent != 0 && z.e < -8 ? growth >= note.gap * two_to(clamp(note.gap_exponent - z.e, -126, 64))
                                            : squared(w.m * two_to(min(w.e, 32))) >= params.bailout * params.bailout;
}

// The point goes on as the offset w from the start of the orbit of 0.
Footing rebase(Footing footing, Wide w) {
  Parts zero = Parts(vec2(0), ivec2(VKF_ZERO_EXPONENT));
  return Footing(zero, zero, w, vec2(0), w.m, w.e, footing.closer, critical_point, critical_skip);
}

// d = f(Z + z) - f(Z), without c.
Wide exact_step(Footing from) {
  vec2 folded = offset_before(parts_at_exponent(from.Z, from.z.e), from.z.m);
  vec2 change = times(power_quotient(from.scaled_Z, from.scaled_w), folded);
  int exponent = from.z.e + (POWER - 1) * from.scale;
  return widen(offset_after(parts_at_exponent(from.raised, exponent), change), exponent);
}

// `log2_spread` is the view's size after the exact step.
VkfSkip longest_skip(uint at, Wide d, float log2_spread, uint steps_left, inout uint work) {
  vec2 sizes = vec2(rough_log2(d), rough_log2(wide_c));
  if (PICTURE)
    sizes = max(sizes, vec2(log2_spread, params.height_exponent) + log2_lens() + picture_margin());
  VkfSkipReach reach = first_valid_skip(0, at, sizes.x, JULIA ? -1e30 : sizes.y, steps_left, work);
  return load_skip(at, reach);
}

// The offset after the skip. `slope` is its derivative by d, over 2^a_exponent.
Wide take_skip(VkfSkip skip, Wide d, out vec2 slope) {
  vec2 t = at_exponent(d, int(skip.reach.log2_max_d)), mirror = vec2(1, skip.mirror);
  vec2 bent = times(d.m, multiply_add(multiply_add(skip.b3, t, skip.b2), t, vec2(1, 0)));
  Wide carried = Wide(times(skip.a, bent * mirror), d.e + skip.a_exponent);
  slope = times(skip.a, multiply_add(multiply_add(3 * skip.b3, t, 2 * skip.b2), t, vec2(1, 0)) * mirror);
  precise vec2 added = skip.b.xy * wide_c.m.x + skip.b.zw * wide_c.m.y;
  return JULIA ? widen(carried.m, carried.e) : wide_add(carried, Wide(added, wide_c.e + skip.b_exponent));
}

Readings skip_readings(Readings readings, Wide w, VkfSkip skip, vec2 slope) {
  readings.measure = visit_many(measure_with(readings, at_exponent(w, 0)), skip.measure, skip.fade);
  if (SLOPES) {
    vec2 mirror = vec2(1, skip.mirror);
    precise vec4 slopes = vec4(times(slope, formula_tangent(w.m, readings.du) * mirror),
                               times(slope, formula_tangent(w.m, readings.dv) * mirror));
    int carried = max(readings.exponent + (POWER - 1) * w.e, VKF_ZERO_EXPONENT) + skip.a_exponent;
    int added = JULIA ? carried : skip.b_exponent + params.height_exponent;
    readings.exponent = max(carried, added);
    if (!JULIA)
      slopes = slopes * two_to(carried - readings.exponent) + skip.b * (params.height * two_to(added - readings.exponent));
    readings.du = slopes.xy;
    readings.dv = slopes.zw;
  }
  return rescale(readings);
}

// Through the step at w, and a skip whose derivative is slope * 2^slope_exponent.
void skip_gain(inout State state, Wide w, bool afresh, vec2 slope, int slope_exponent) {
  multiply_gain(state.gain, state.gain_exponent, max(squared(w.m), 1) * gain_per_step);
  state.gain_exponent = afresh ? 0 : state.gain_exponent + 2 * w.e;
  int whole = int(floor(float(2 * slope_exponent) / float(POWER - 1)));
  float rest = float(2 * slope_exponent - whole * (POWER - 1));
  multiply_gain(state.gain, state.gain_exponent,
                POWER == 2 ? squared(slope) : exp2((log2(max(squared(slope), 1e-9)) + rest) / float(POWER - 1)));
  state.gain_exponent = min(state.gain_exponent + whole, NEVER_INTERIOR);
}

// `anchor` is the reference at the state's position, before and after. On escape, state.z is the point.
uint wide_step(inout State state, inout Anchor anchor, inout uint work) {
  VkfReferenceNote note = load_note(anchor.note);
  Footing footing = find_footing(state, anchor, note);
  Wide w = widen(footing.scaled_w, footing.scale);
  bool outside = has_escaped(anchor.Z, state.z, w, note);
  uint outcome = outside && state.n > 0 ? ESCAPED : state.n >= limit ? UNDECIDED : WIDE;
  if (footing.closer || anchor.wide_below < 0)
    footing = rebase(footing, w);

  Wide d = exact_step(footing);
  float log2_spread = log2_slope_of(state.readings) + float((POWER - 1) * (w.e + 1) + 1);
  VkfSkip skip = longest_skip(footing.skip, d, log2_spread, max(limit - state.n, 1u), work);
  vec2 slope;
  State next = state;
  next.z = take_skip(skip, d, slope);
  next.at = footing.at + skip.reach.steps * STRIDE;
  next.n += skip.reach.steps;
  next.readings = skip_readings(state.readings, w, skip, slope);
  skip_gain(next, w, JULIA ? footing.closer : state.n == 0, slope, skip.a_exponent);
  work += WIDE_STEP_COST;

  if (outcome != WIDE) {
    state.z = w;
    return outcome;
  }
  state = next;
  anchor = load_anchor(state.at);
  if (state.gain_exponent < params.interior_exponent)
    return INTERIOR;
  return squared(at_exponent(state.z, 0)) < anchor.wide_below ? WIDE : PLAIN;
}

State start_state() {
  precise vec2 offset = params.shape.xy * wide_c.m.x + params.shape.zw * wide_c.m.y;
  return State(widen(JULIA ? offset : vec2(0), wide_c.e), params.first_point, 0, 1, JULIA ? NEVER_INTERIOR : 0,
               start_readings());
}

State load_state(uint entry) {
  uvec4 point = read_queue(entry + 1), gain = read_queue(entry + 2);
  return State(Wide(uintBitsToFloat(point.xy), int(point.z)), point.w, read_queue(entry).y,
               uintBitsToFloat(gain.x), int(gain.y), load_readings(entry));
}

void save_state(uint id, State state) {
  uint entry = claim_entries(1);
  queue[entry].x = id;
  queue[entry].y = state.n;
  queue[entry + 1] = uvec4(floatBitsToUint(state.z.m), state.z.e, state.at);
  queue[entry + 2].x = floatBitsToUint(state.gain);
  queue[entry + 2].y = uint(state.gain_exponent);
  save_readings(entry, state.readings);
}

void main() {
  uint index = min(first_of_invocation(1), slice.end - 1);
  bool fresh = slice.done == 0;
  uint entry = entry_to_resume(fresh ? 0 : index);
  uint id = fresh ? index : read_queue(entry).x;

  critical_point = params.critical_point;
  limit = params.limit;
  [[unroll]] for (int i = 0; i < BLOCK; i++) critical[i] = load_anchor(critical_point + i * STRIDE);
  critical[0].Z = critical[0].raised = vec2(0);
  critical_skip = load_note(critical[0].note).skip;
  gain_per_step = pow(float(POWER), 2.0 / float(POWER - 1));
  near_bailout = params.bailout * params.bailout * 0.99999;
  precise vec2 place = (place_of(id) + params.pixel_pitch.zw) * params.height;
  wide_c = widen(place, params.height_exponent);
  State state = start_state();
  precise vec2 offset = params.shape.xy * wide_c.m.x + params.shape.zw * wide_c.m.y;
  plain_c = at_exponent(widen(offset, wide_c.e), 0);
  if (!fresh)
    state = load_state(entry);

  uint work = 0, budget = slice.steps, next;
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
      Anchor anchor = load_anchor(state.at);
      REPEAT {
        next = wide_step(state, anchor, work);
      END_WHILE(next == WIDE && work < budget);
    }
  END_WHILE(next <= WIDE && work < budget);
  report_work(work);

  if (first_of_invocation(1) >= slice.end)
    return;
  if (next <= WIDE)
    save_state(id, state);
  else
    save_sample(id, make_sample(next == ESCAPED ? state.n : 0, next == INTERIOR, at_exponent(state.z, 0), state.readings));
}
