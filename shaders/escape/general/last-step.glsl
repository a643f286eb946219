// The numbers in which a direct kernel takes an orbit's last step again, for its color, if that is steep. It may overflow
// any format, as in z^200 or exp(z^2), so they have the digits of a `real2` and an exponent of their own.

#ifdef FP64
struct WideReal {
  dvec2 m;
  int e;
};

WideReal widen(dvec2 m, int e) {
  int shift = size_of(m);
  precise dvec2 scaled = m * power_of_two(-shift);
  return WideReal(scaled, shift > -1023 ? max(e + shift, VKF_ZERO_EXPONENT) : VKF_ZERO_EXPONENT);
}

dvec2 at_exponent(WideReal a, int e) {
  return a.m * power_of_two(a.e - e);
}

WideReal wide_add(WideReal a, WideReal b) {
  int e = max(a.e, b.e);
  return widen(add(at_exponent(a, e), at_exponent(b, e)), e);
}

dvec2 times(dvec2 a, dvec2 b) {
  return multiply(a, b);
}

double squared(dvec2 a) {
  return dot(a, a);
}

float gauge_of(WideReal subject) {
  return gauge_of(at_exponent(subject, 0));
}

#define Wide WideReal
#define vec2 dvec2
#define float double
#include "escape/general/wide-arithmetic.glsl"
#undef Wide
#undef vec2
#undef float
#else
#define WideReal Wide
#include "escape/general/wide-arithmetic.glsl"
#endif

// What the deep kernel has only for triples.
WideReal slack(WideReal x) {
  return wide(slack(narrow(x)));
}

WideReal round_down(WideReal x, WideReal its_slack) {
  return x.e > 60 ? x : wide(real2(floor_of(x), 0));
}

WideReal greater(WideReal x, WideReal y, WideReal margin) {
  return wide(real2(leading(add(x, negate(y))) > 0, 0));
}

WideReal[VARIABLES] wide(real2 state[VARIABLES]) {
  WideReal widened[VARIABLES];
  EACH_VARIABLE(v, widened[v] = wide(state[v]);)
  return widened;
}
