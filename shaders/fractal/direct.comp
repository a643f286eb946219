#version 450
#extension GL_GOOGLE_include_directive : require

// Iterates a folded z^p + c directly, in fp32 or, with FP64 defined, in fp64.
//
// Each invocation takes LANES points through blocks of BLOCK steps. A point that leaves the escape radius
// in a block stays at the block's start, and at the end that block is replayed for the exact count.

#ifdef FP64
#define real double
#define real2 dvec2
#else
#define real float
#define real2 vec2
#endif
#define ENTRY_TEXELS VKF_QUEUE_ENTRY_TEXELS

#include "fractal/abi.h"
#include "common/buffers.glsl"

#include "fractal/batch.glsl"
#include "fractal/complex.glsl"
#include "fractal/folded.glsl"
#include "fractal/measures.glsl"

#include "fractal/iterate.glsl"
#include "fractal/points.glsl"
#include "fractal/readings.glsl"

layout(constant_id = VKF_CONSTANT_LANES) const int LANES = 1;
// Needed where an orbit can come back inside the radius, or the device may not carry infinity and NaN.
layout(constant_id = VKF_CONSTANT_CHECK_EVERY_STEP) const bool CHECK_EVERY_STEP = true;

#define EACH_LANE [[unroll]] for (int lane = 0; lane < LANES; lane++)

bool is_inside(real2 z, real bailout_squared) {
  precise real size = fma(z.x, z.x, z.y * z.y);
  return size < bailout_squared;
}

bool in_cardioid_or_bulb(real2 c) {
  if (POWER != 2 || FOLDS != 0 || JULIA)
    return false;
  precise real x = c.x - 0.25, yy = c.y * c.y, q = x * x + yy;
  precise real cardioid = q * (q + x) - 0.25 * yy, bulb = (c.x + 1) * (c.x + 1) + yy;
  return cardioid < 0 || bulb < 0.0625;
}

struct Orbit {
  real2 z;
  Readings readings;
};

Orbit advance(Orbit orbit, real2 c) {
  Readings readings = step_readings(orbit.readings, orbit.z);
  return Orbit(formula_step(orbit.z, c), readings);
}

void main() {
  uint first = first_of_invocation(LANES);
  bool fresh = params.slice.done == 0;
  real bailout_squared = real(params.bailout) * real(params.bailout);
  real tolerance = params.cycle_tolerance;

  uint id[LANES], steps[LANES];
  real2 c[LANES], checkpoint[LANES];
  Orbit orbit[LANES];
  bool running[LANES], interior[LANES];
  EACH_LANE {
    uint index = min(first + lane, params.slice.end - 1);
    uint entry = entry_to_resume(fresh ? 0 : index);
    id[lane] = fresh ? index : read_queue(entry).x;
    real2 point = point_of(id[lane]);
    c[lane] = JULIA ? unpack_point(params.julia_c) : point;
    orbit[lane] = Orbit(JULIA ? point : real2(0), start_readings());
    checkpoint[lane] = real2(1e30);
    if (!fresh) {
      checkpoint[lane] = unpack_point(read_queue(entry + 2));
      orbit[lane] = Orbit(unpack_point(read_queue(entry + 1)), load_readings(entry));
    }
    steps[lane] = params.slice.done;
    interior[lane] = in_cardioid_or_bulb(point);
    running[lane] = !interior[lane];
  }

  // Loops test at their end: lavapipe would run the body once more, masked, for a test at the start.
  uint step = params.slice.done, last_step = params.slice.done + params.slice.steps;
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
      bool cycled = all(bvec2(inside[lane], drift.x + drift.y < tolerance));
      if (inside[lane]) {
        orbit[lane] = Orbit(next[lane].z, rescale(next[lane].readings));
        steps[lane] = step;
      }
      checkpoint[lane] = take_checkpoint ? next[lane].z : checkpoint[lane];
      interior[lane] = interior[lane] || cycled;
      running[lane] = inside[lane] && !cycled;
      any_running = any_running || running[lane];
    }
  } while (any_running && step < last_step);
  report_work((step - params.slice.done + BLOCK) * LANES);

  bool replaying[LANES], any_replaying;
  EACH_LANE replaying[lane] = !running[lane] && !interior[lane];
  int replayed = 0;
  do {
    any_replaying = false;
    EACH_LANE {
      Orbit next = advance(orbit[lane], c[lane]);
      if (replaying[lane]) {
        orbit[lane] = Orbit(next.z, rescale(next.readings));
        steps[lane]++;
      }
      replaying[lane] = all(bvec2(replaying[lane], is_inside(next.z, bailout_squared)));
      any_replaying = any_replaying || replaying[lane];
    }
  } while (any_replaying && ++replayed < BLOCK);

  uint unfinished = 0;
  EACH_LANE {
    bool escaped = !running[lane] && !interior[lane] && steps[lane] <= params.limit;
    running[lane] = running[lane] && step < params.limit && first + lane < params.slice.end;
    unfinished += uint(running[lane]);
    if (!running[lane] && first + lane < params.slice.end)
      save_sample(id[lane], make_sample(escaped ? steps[lane] : 0, interior[lane], vec2(orbit[lane].z), orbit[lane].readings));
  }
  if (unfinished > 0) {
    uint entry = claim_entries(unfinished);
    EACH_LANE if (running[lane]) {
      queue[entry].x = id[lane];
      save_point(entry + 1, orbit[lane].z);
      save_point(entry + 2, checkpoint[lane]);
      save_readings(entry, orbit[lane].readings);
      entry += ENTRY_TEXELS;
    }
  }
}
