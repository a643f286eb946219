// Complex numbers with a separate exponent: m * 2^e, with the larger part of m from 1 to 2.

struct Wide {
  vec2 m;
  int e;
};

Wide widen(vec2 m, int e) {
  int shift = exponent_of(largest(m));
  return Wide(shifted(m, -shift), shift > -127 ? max(e + shift, VKF_ZERO_EXPONENT) : VKF_ZERO_EXPONENT);
}

// As a multiple of 2^e.
vec2 at_exponent(Wide a, int e) {
  return a.m * two_to(a.e - e);
}

// The terms need not be normalized.
Wide wide_add(Wide a, Wide b) {
  int e = max(a.e, b.e);
  precise vec2 sum = at_exponent(a, e) + at_exponent(b, e);
  return widen(sum, e);
}

// Up to 0.6 too low.
float rough_log2(Wide a) {
  return float(a.e - 1) + largest(a.m);
}

// A point with an exponent for each part, as folds need: near an axis one part is tiny alone.
struct Parts {
  vec2 m;
  ivec2 e;
};

Parts split(vec2 m, ivec2 e) {
  Wide x = widen(vec2(m.x, 0), e.x), y = widen(vec2(m.y, 0), e.y);
  return Parts(vec2(x.m.x, y.m.x), ivec2(x.e, y.e));
}

// Parts that are far larger than 2^e are cut down to a size that still dwarfs it.
vec2 parts_at_exponent(Parts a, int e) {
  return a.m * vec2(two_to(min(a.e.x - e, 64)), two_to(min(a.e.y - e, 64)));
}
