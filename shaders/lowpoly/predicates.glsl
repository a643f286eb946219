// Exact geometric tests on coordinates of 19 bits, in 32-bit integers only.

// A signed number of 64 bits.
struct Long {
  uint low;
  int high;
};

Long product(int a, int b) {
  int high, low;
  imulExtended(a, b, high, low);
  return Long(uint(low), high);
}

Long sum(Long a, Long b) {
  uint low = a.low + b.low;
  return Long(low, a.high + b.high + int(low < a.low));
}

Long long_dot(ivec2 a, ivec2 b) {
  return sum(product(a.x, b.x), product(a.y, b.y));
}

Long long_cross(ivec2 a, ivec2 b) {
  return long_dot(a, ivec2(b.y, -b.x));
}

const int DIGIT_BITS = 20;

Long without_last_digit(Long a) {
  return Long(a.low >> DIGIT_BITS | uint(a.high) << (32 - DIGIT_BITS), a.high >> DIGIT_BITS);
}

// For a number of 40 bits: its last digit, which is never negative, and its first.
ivec2 digits(Long a) {
  return ivec2(a.low & ((1 << DIGIT_BITS) - 1), without_last_digit(a).low);
}

bool is_right_of(ivec2 from, ivec2 to, ivec2 p) {
  return long_cross(from - p, to - p).high < 0;
}

// The angle under which a point sees an edge, as the digits of multiples of its sine and cosine.
struct Angle {
  ivec2 sine, cosine;
};

Angle angle_at(ivec2 p, ivec2 from, ivec2 to) {
  return Angle(digits(long_cross(from - p, to - p)), digits(long_dot(from - p, to - p)));
}

bool is_left(Angle a) {
  return a.sine.y >= 0 && (a.sine.x | a.sine.y) != 0;
}

// Whether b's point lies strictly inside the circle through the edge and a's point, which is left of the edge.
// That is so when sin a cos b - cos a sin b is negative. Carries round down, so the top digits have the sign.
bool is_inside(Angle b, Angle a) {
  ivec2 low = ivec2(a.sine.x, -a.cosine.x), high = ivec2(a.sine.y, -a.cosine.y);
  ivec2 other_low = ivec2(b.cosine.x, b.sine.x), other_high = ivec2(b.cosine.y, b.sine.y);
  Long middle = sum(long_dot(low, other_high), long_dot(high, other_low));
  middle = sum(middle, without_last_digit(long_dot(low, other_low)));
  return sum(long_dot(high, other_high), without_last_digit(middle)).high < 0;
}
