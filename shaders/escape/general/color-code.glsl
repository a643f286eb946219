// Runs a scene's color code along an orbit. It sees the orbit's points as floats, and cannot change them.

struct Colors {
  real2 next[COLOR_VARIABLES];
  float outside, inside;
};

// The compiler writes these.
Colors start_colors(real2 state[COLOR_VARIABLES], real2 pixel);
Colors step_colors(real2 state[COLOR_VARIABLES], real2 pixel);

// The code has run for every step up to `count`, unless that is the limit, whose values are still needed.
struct ColorState {
  real2 state[COLOR_VARIABLES];
  uint count;
};

// Nothing need be known of the steps on the way.
const bool COLOR_CODE_MAY_SKIP = COLOR_VARIABLES == VKF_GIVEN && !COLORS_INSIDE;

ColorState start_color_state(vec2 z) {
  real2 state[COLOR_VARIABLES];
  EACH_COLOR_VARIABLE(v, state[v] = real2(v == VKF_GIVEN_Z ? z : vec2(0));)
  return ColorState(start_colors(state, real2(sample_c)).next, 0);
}

Colors colors_of(ColorState color_state, float fraction) {
  color_state.state[VKF_GIVEN_COUNT] = real2(color_state.count, 0);
  color_state.state[VKF_GIVEN_FRACTION] = real2(fraction, 0);
  return step_colors(color_state.state, real2(sample_c));
}

// A kernel may run a few steps past the limit.
ColorState arrive(ColorState color_state, vec2 z) {
  color_state.state[VKF_GIVEN_Z] = color_state.count < params.limit ? real2(finite(z)) : color_state.state[VKF_GIVEN_Z];
  color_state.count = min(color_state.count + 1, params.limit);
  return color_state;
}

ColorState extend_color_state(ColorState color_state, vec2 z) {
  color_state = arrive(color_state, z);
  Colors colors = colors_of(color_state, 0);
  EACH_COLOR_VARIABLE(v, if (v >= VKF_GIVEN) color_state.state[v] = color_state.count < params.limit ? colors.next[v] : color_state.state[v];)
  return color_state;
}

// `z` is where the point escaped to, if it did.
float end_color_state(ColorState color_state, bool has_escaped, vec2 z, float fraction) {
  Colors colors = colors_of(has_escaped ? arrive(color_state, z) : color_state, has_escaped ? clamp(fraction, params.least_fraction, params.most_fraction) : 0);
  return has_escaped ? colors.outside : colors.inside;
}

ColorState load_color_state(uint at) {
  ColorState color_state;
  color_state.count = read_queue(at).x;
  EACH_COLOR_VARIABLE(v, color_state.state[v] = unpack_point(read_queue(at + (v >= VKF_GIVEN ? 2 + v - VKF_GIVEN : 1)));)
  return color_state;
}

void save_color_state(uint at, ColorState color_state) {
  queue[at].x = color_state.count;
  save_point(at + 1, color_state.state[VKF_GIVEN_Z]);
  EACH_COLOR_VARIABLE(v, if (v >= VKF_GIVEN) save_point(at + 2 + v - VKF_GIVEN, color_state.state[v]);)
}
