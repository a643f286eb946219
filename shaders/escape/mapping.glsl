// The kaleidoscope and the inversion, which move a place of the view before the formula sees it.
// src/escape/scene/view.c does the same. Before them, the ring of an exponential map is wound around the view's center.

layout(constant_id = VKF_CONSTANT_MAPPED) const bool MAPPED = false;
layout(constant_id = VKF_CONSTANT_POLAR) const bool POLAR = false;

// The mapping's derivative at the invocation's sample. A kernel that reads it takes one sample at a time.
mat2 lens = mat2(1);

mat2 reflection(vec2 normal) {
  return mat2(1) - 2 * outerProduct(normal, normal);
}

// From an angle and the logarithm of a radius. This is no part of `lens`, so a ring's distances and normals are those
// of its view. A device's sines are too rough for places: these are series for a quarter of the angle.
vec2 wind(vec2 polar) {
  precise float x = 0.25 * polar.x, s = x * x;
  precise vec2 turn = vec2(1 + s * (-1.0 / 2 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320)))),
                           x * (1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880))))));
  turn = times(turn, turn);
  precise vec2 place = times(turn, turn) * (params.ring_radius * exp(polar.y));
  return place;
}

vec2 map_place(vec2 place) {
  if (POLAR)
    place = wind(place);
  if (!MAPPED)
    return place;
  vec2 back = params.c_center.zw;
  mat2 turn = mat2(back, -back.y, back.x);
  place = turn * place;
  lens = turn;
  // Reflections are exact where a device's sines are not.
  [[unroll]] for (int i = -1; i < VKF_MIRROR_FOLDS; i++) {
    vec2 normal = i < 0 ? params.mirrors[0].zw : params.mirrors[max(i, 0)].xy;
    mat2 fold = reflection(dot(place, normal) > 0 ? normal : vec2(0));
    place = fold * place;
    lens = fold * lens;
  }
  place = place * turn;
  lens = transpose(turn) * lens;
  if (params.inversion_squared > 0) {
    place = largest(place) < VKF_NEAREST_INVERTED ? vec2(VKF_NEAREST_INVERTED, 0) : place;
    float factor = params.inversion_squared / squared(place);
    lens = factor * reflection(direction(place)) * lens;
    place *= factor;
  }
  return place;
}

// log2 of how many places of the plane's view one of the picture spans.
float log2_lens() {
  return MAPPED ? 0.5 * log2(squared(lens[0])) : 0;
}
