// Runs a scene's color code along an orbit. It sees the orbit's points as floats, and cannot change them.

struct Colors {
  real2 next[COLOR_VARIABLES];
  float outside, inside;
};

// The compiler writes these.
Colors start_colors(real2 state[COLOR_VARIABLES], real2 pixel);
Colors step_colors(real2 state[COLOR_VARIABLES], real2 pixel);

// The code has run for every step up to `count`, unless that is the limit, whose values are still needed.
struct Tally {
  real2 state[COLOR_VARIABLES];
  uint count;
};

// Nothing need be known of the steps on the way.
const bool TALLY_MAY_SKIP = COLOR_VARIABLES == VKF_GIVEN && !COLORS_INSIDE;

Tally start_tally(vec2 z) {
  real2 state[COLOR_VARIABLES];
  EACH_COLOR_VARIABLE(v, state[v] = real2(v == VKF_GIVEN_Z ? z : vec2(0));)
  return Tally(start_colors(state, real2(sample_c)).next, 0);
}

Colors colors_of(Tally tally, float fraction) {
  tally.state[VKF_GIVEN_COUNT] = real2(tally.count, 0);
  tally.state[VKF_GIVEN_FRACTION] = real2(fraction, 0);
  return step_colors(tally.state, real2(sample_c));
}

// A kernel may run a few steps past the limit.
Tally arrive(Tally tally, vec2 z) {
  tally.state[VKF_GIVEN_Z] = tally.count < params.limit ? real2(finite(z)) : tally.state[VKF_GIVEN_Z];
  tally.count = min(tally.count + 1, params.limit);
  return tally;
}

Tally extend_tally(Tally tally, vec2 z) {
  tally = arrive(tally, z);
  Colors colors = colors_of(tally, 0);
  EACH_COLOR_VARIABLE(v, if (v >= VKF_GIVEN) tally.state[v] = tally.count < params.limit ? colors.next[v] : tally.state[v];)
  return tally;
}

// `z` is where the point escaped to, if it did.
float end_tally(Tally tally, bool has_escaped, vec2 z, float fraction) {
  Colors colors = colors_of(has_escaped ? arrive(tally, z) : tally, has_escaped ? clamp(fraction, params.least_fraction, params.most_fraction) : 0);
  return has_escaped ? colors.outside : colors.inside;
}

Tally load_tally(uint at) {
  Tally tally;
  tally.count = read_queue(at).x;
  EACH_COLOR_VARIABLE(v, tally.state[v] = unpack_point(read_queue(at + (v >= VKF_GIVEN ? 2 + v - VKF_GIVEN : 1)));)
  return tally;
}

void save_tally(uint at, Tally tally) {
  queue[at].x = tally.count;
  save_point(at + 1, tally.state[VKF_GIVEN_Z]);
  EACH_COLOR_VARIABLE(v, if (v >= VKF_GIVEN) save_point(at + 2 + v - VKF_GIVEN, tally.state[v]);)
}
