// The same operations on numbers with their own exponent.

const Wide WIDE_ZERO = Wide(vec2(0), VKF_ZERO_EXPONENT);

Wide wide(vec2 a) {
  return widen(a, 0);
}

Wide bounded(vec2 m, int e) {
  return widen(m, min(e, VKF_OVERFLOW_EXPONENT));
}

// What a float can hold of it.
vec2 narrow(Wide a) {
  return a.m * two_to(min(a.e, 122));
}

Wide add(Wide a, Wide b) {
  return wide_add(a, b);
}

Wide multiply(Wide a, Wide b) {
  return bounded(times(a.m, b.m), a.e + b.e);
}

Wide square(Wide a) {
  return multiply(a, a);
}

Wide scale(Wide a, Wide factor) {
  return bounded(a.m * factor.m.x, a.e + factor.e);
}

Wide negate(Wide a) {
  return Wide(-a.m, a.e);
}

Wide turn(Wide a) {
  return Wide(turn(a.m), a.e);
}

Wide conjugate(Wide a) {
  return Wide(conjugate(a.m), a.e);
}

Wide real_part(Wide a) {
  return widen(real_part(a.m), a.e);
}

Wide imaginary_part(Wide a) {
  return widen(imaginary_part(a.m), a.e);
}

Wide fold_real(Wide a, Wide x) {
  return Wide(fold_real(a.m, x.m), a.e);
}

Wide fold_imaginary(Wide a, Wide y) {
  return Wide(fold_imaginary(a.m, y.m), a.e);
}

bool is_zero(Wide a) {
  return a.e == VKF_ZERO_EXPONENT;
}

float leading(Wide a) {
  return a.m.x;
}

int size_of(Wide a) {
  return a.e;
}

Wide divide(Wide a, Wide b) {
  precise vec2 quotient = times(a.m, conjugate(b.m)) / squared(b.m);
  return bounded(is_zero(b) ? a.m * VKF_OVER_ZERO : quotient, is_zero(b) ? a.e : a.e - b.e);
}

vec2 as_argument(Wide a) {
  return clamp(narrow(a), -VKF_LARGEST_ARGUMENT, VKF_LARGEST_ARGUMENT);
}

Wide exponential(Wide a) {
  int whole;
  float rest = reduced_exp(as_argument(a).x, whole);
  return widen(unit_at(as_argument(a).y) * (1 + rest), whole);
}

bool is_below_cut(Wide y, Wide side) {
  return is_below_cut(y.m, side.m);
}

Wide logarithm(Wide a, Wide y, Wide side, Wide any_branch) {
  return wide(logarithm(a.m, y.m, side.m, any_branch.m) + vec2(is_zero(a) ? 0 : float(a.e) * LN_2, 0));
}

Wide root(Wide a, Wide y, Wide side) {
  return widen(root(a.m * float(1 + (a.e & 1)), y.m, side.m), a.e >> 1);
}

void sine_and_cosine(Wide a, out Wide sine, out Wide cosine) {
  // Far from the real axis they only grow, so most of that is done in the exponent.
  vec2 z = as_argument(a), s, c;
  float doublings = floor(max(abs(z.y) - 20, 0) / LN_2);
  sine_and_cosine(vec2(z.x, z.y - sign(z.y) * doublings * LN_2), s, c);
  sine = a.e < -12 ? a : widen(s, int(doublings));
  cosine = widen(c, int(doublings));
}

Wide tangent(Wide a, Wide sine, Wide cosine) {
  return divide(sine, cosine);
}

// Keeps the sign of a tiny number.
float floor_of(Wide x) {
  return floor(x.m.x * two_to(clamp(x.e, -30, 122)));
}

Wide choose(Wide condition, Wide a, Wide b) {
  return leading(condition) != 0 ? a : b;
}

Wide unless_zero(Wide a, Wide b) {
  return is_zero(a) ? WIDE_ZERO : b;
}
