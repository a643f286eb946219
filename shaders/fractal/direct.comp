#version 450
#extension GL_GOOGLE_include_directive : require

// Iterates points directly, in fp32 or, with FP64 defined, in fp64. OTHER_STEPS adds the formulas of
// other-steps.glsl, which would double the time that a driver takes to load the common ones.
//
// Each invocation takes LANES points through blocks of BLOCK steps. A point that leaves the escape radius
// in a block stays at the block's start, and at the end that block is replayed for the exact count.

#ifdef FP64
#define real double
#define real2 dvec2
#define HALF_THE_BITS 26
#else
#define real float
#define real2 vec2
#define HALF_THE_BITS 12
#endif

#include "fractal/abi.h"
#include "common/buffers.glsl"

#include "fractal/batch.glsl"
#include "fractal/complex.glsl"
#include "fractal/formula.glsl"
#include "fractal/readings.glsl"

#include "fractal/iterate.glsl"
#ifdef OTHER_STEPS
#include "fractal/other-orbit.glsl"
#endif

layout(constant_id = VKF_CONSTANT_LANES) const int LANES = 1;
// Needed where an orbit can come back inside the radius, or the device may not carry infinity and NaN.
layout(constant_id = VKF_CONSTANT_CHECK_EVERY_STEP) const bool CHECK_EVERY_STEP = true;

#define EACH_LANE [[unroll]] for (int lane = 0; lane < LANES; lane++)

#ifdef FP64
real2 unpack_point(uvec4 bits) {
  return real2(packDouble2x32(bits.xy), packDouble2x32(bits.zw));
}

real2 add_to_point(uvec4 bits, real2 offset) {
  precise real2 sum = unpack_point(bits) + offset;
  return sum;
}

void save_point(uint texel, real2 z) {
  queue[texel] = uvec4(unpackDouble2x32(z.x), unpackDouble2x32(z.y));
}
#else
real2 unpack_point(uvec4 bits) {
  return uintBitsToFloat(bits.xy);
}

real2 add_to_point(uvec4 bits, real2 offset) {
  precise real2 sum = unpack_point(bits) + (uintBitsToFloat(bits.zw) + offset);
  return sum;
}

void save_point(uint texel, real2 z) {
  queue[texel].x = floatBitsToUint(z.x);
  queue[texel].y = floatBitsToUint(z.y);
}
#endif

real2 point_of(uint id) {
  real2 place = real2(place_of(id));
  precise real2 offset = unpack_point(params.per_u) * place.x + unpack_point(params.per_v) * place.y;
  return add_to_point(params.center, offset);
}

bool is_inside(real2 z, real bailout_squared) {
  precise real size = fma(z.x, z.x, z.y * z.y);
  return size < bailout_squared;
}

bool in_cardioid_or_bulb(real2 c) {
  if (POWER != 2 || FOLDS != 0 || STEP != 0 || JULIA)
    return false;
  precise real x = c.x - 0.25, yy = c.y * c.y, q = x * x + yy;
  precise real cardioid = q * (q + x) - 0.25 * yy, bulb = (c.x + 1) * (c.x + 1) + yy;
  return cardioid < 0 || bulb < 0.0625;
}

struct Orbit {
  real2 z, w;
  Readings readings;
};

Orbit start_orbit(real2 point) {
  real2 z = JULIA ? point : STEP == 0 ? real2(0) : unpack_point(params.start);
  return Orbit(NEEDS(VKF_NEEDS_ROOTS) ? real2(0) : z, NEEDS(VKF_NEEDS_PIXEL_IN_MEMORY) ? z : real2(0),
               start_readings());
}

Orbit advance(Orbit orbit, real2 c) {
  Readings readings = step_readings(orbit.readings, orbit.z);
#ifndef OTHER_STEPS
  return Orbit(formula_step(orbit.z, c), orbit.w, readings);
#else
  real2 q = unpack_point(params.q);
  VkfPair before = VkfPair(orbit.z, orbit.w), after = other_step(STEP, orbit.z, orbit.w, c, q, ROOTS);
  if (SLOPES) {
    vec4 dc = JULIA ? vec4(0) : pixel_slopes() * two_to(params.height_exponent - readings.exponent);
    vec4 along_u = other_slopes(before, after, c, q, vec4(readings.du, readings.memory.xy), dc.xy);
    vec4 along_v = other_slopes(before, after, c, q, vec4(readings.dv, readings.memory.zw), dc.zw);
    readings = Readings(along_u.xy, along_v.xy, MEMORY ? vec4(along_u.zw, along_v.zw) : vec4(0), readings.exponent,
                    readings.measure);
  }
  return Orbit(after.z, MEMORY ? after.w : orbit.w, readings);
#endif
}

uvec4 finish(Orbit orbit, real2 c, uint count, bool known_interior) {
#ifndef OTHER_STEPS
  return make_sample(count, known_interior, vec2(orbit.z), 0, orbit.readings);
#else
  float growth = POWER == 1 ? 0.5 * log2(squared(vec2(advance(orbit, c).z)) / max(squared(vec2(orbit.z)), 1)) : 0;
  uvec4 result = make_sample(count, known_interior, vec2(orbit.z), growth, orbit.readings);
  if (NEEDS(VKF_NEEDS_ROOTS) && count != 0)
    result.y = result.y & ~7u | nearest_root(vec2(orbit.w));
  return result;
#endif
}

void main() {
  uint first = push.first + gl_GlobalInvocationID.x * LANES;
  bool fresh = push.done == 0;
  real bailout_squared = real(params.bailout) * real(params.bailout);
  real tolerance = params.cycle_tolerance;

  uint id[LANES], steps[LANES];
  real2 c[LANES], checkpoint[LANES];
  Orbit orbit[LANES];
  bool running[LANES], interior[LANES];
  EACH_LANE {
    uint index = min(first + lane, push.end - 1);
    uint entry = entry_to_resume(fresh ? 0 : index);
    id[lane] = fresh ? index : read_queue(entry).x;
    real2 point = point_of(id[lane]);
    c[lane] = JULIA ? unpack_point(params.julia_c) : point;
    orbit[lane] = start_orbit(point);
    checkpoint[lane] = real2(1e30);
    if (!fresh) {
      // A formula with memory keeps w in place of the checkpoint, and looks for no cycles.
      checkpoint[lane] = unpack_point(read_queue(entry + 2));
      orbit[lane] = Orbit(unpack_point(read_queue(entry + 1)), MEMORY ? checkpoint[lane] : real2(0), load_readings(entry));
    }
    steps[lane] = push.done;
    interior[lane] = in_cardioid_or_bulb(point);
    running[lane] = !interior[lane];
  }

  // Loops test at their end: lavapipe would run the body once more, masked, for a test at the start.
  uint step = push.done, last_step = push.done + push.steps;
  bool any_running;
  do {
    Orbit next[LANES];
    bool inside[LANES];
    EACH_LANE {
      next[lane] = orbit[lane];
      inside[lane] = running[lane];
    }
    [[unroll]] for (int i = 1; i <= BLOCK; i++) EACH_LANE {
      next[lane] = advance(next[lane], c[lane]);
      if (CHECK_EVERY_STEP || i == BLOCK)
        inside[lane] = all(bvec2(inside[lane], is_inside(next[lane].z, bailout_squared)));
    }
    step += BLOCK;
    // Brent's cycle detection. Checkpoints depend on the step alone, not on where a submission ended.
    bool take_checkpoint = (step & (step - 1)) == 0;
    any_running = false;
    EACH_LANE {
      real2 drift = abs(next[lane].z - checkpoint[lane]);
      bool cycled = !MEMORY && all(bvec2(inside[lane], drift.x + drift.y < tolerance));
      if (inside[lane]) {
        orbit[lane] = Orbit(next[lane].z, next[lane].w, rescale(next[lane].readings));
        steps[lane] = step;
      }
      checkpoint[lane] = take_checkpoint ? next[lane].z : checkpoint[lane];
      interior[lane] = interior[lane] || cycled;
      running[lane] = inside[lane] && !cycled;
      any_running = any_running || running[lane];
    }
  } while (any_running && step < last_step);
  report_work((step - push.done + BLOCK) * LANES);

  bool replaying[LANES], any_replaying;
  EACH_LANE replaying[lane] = !running[lane] && !interior[lane];
  int replayed = 0;
  do {
    any_replaying = false;
    EACH_LANE {
      Orbit next = advance(orbit[lane], c[lane]);
      if (replaying[lane]) {
        orbit[lane] = Orbit(next.z, next.w, rescale(next.readings));
        steps[lane]++;
      }
      replaying[lane] = all(bvec2(replaying[lane], is_inside(next.z, bailout_squared)));
      any_replaying = any_replaying || replaying[lane];
    }
  } while (any_replaying && ++replayed < BLOCK);

  uint unfinished = 0;
  EACH_LANE {
    bool escaped = !running[lane] && !interior[lane] && steps[lane] <= params.limit;
    running[lane] = running[lane] && step < params.limit && first + lane < push.end;
    unfinished += uint(running[lane]);
    if (!running[lane] && first + lane < push.end)
      save_sample(id[lane], finish(orbit[lane], c[lane], escaped ? steps[lane] : 0, interior[lane]));
  }
  if (unfinished > 0) {
    uint entry = claim_entries(unfinished);
    EACH_LANE if (running[lane]) {
      queue[entry].x = id[lane];
      save_point(entry + 1, orbit[lane].z);
      save_point(entry + 2, MEMORY ? orbit[lane].w : checkpoint[lane]);
      save_readings(entry, orbit[lane].readings);
      entry += VKF_QUEUE_ENTRY_TEXELS;
    }
  }
}
