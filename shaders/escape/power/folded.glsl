// The folded z^p + c. `real` and `real2` are float and vec2, or double and dvec2.
// A replayed step must give the very same bits, so all that rounds is an fma: see complex.glsl.

layout(constant_id = VKF_CONSTANT_POWER) const int POWER = 2;
layout(constant_id = VKF_CONSTANT_FOLDS) const int FOLDS = 0;
layout(constant_id = VKF_CONSTANT_JULIA) const bool JULIA = false;

#define HAS_FOLD(which) ((FOLDS & (which)) != 0)

real2 fold_before(real2 z) {
  real y = HAS_FOLD(VKF_FOLD_Y) ? abs(z.y) : z.y;
  return real2(HAS_FOLD(VKF_FOLD_X) ? abs(z.x) : z.x, HAS_FOLD(VKF_FOLD_CONJUGATE) ? -y : y);
}

real2 fold_after(real2 z) {
  return real2(HAS_FOLD(VKF_FOLD_REAL) ? abs(z.x) : z.x, HAS_FOLD(VKF_FOLD_IMAGINARY) ? abs(z.y) : z.y);
}

real2 multiply_add(real2 a, real2 b, real2 c) {
  return real2(fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y)));
}

real2 square_add(real2 z, real2 c) {
  return real2(fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(z.x + z.x, z.y, c.y));
}

real2 exact_sum(real2 a, real2 b) {
  return fma(a, real2(1), b);
}

// Adding -0 changes nothing, so compilers drop it.
#define NOTHING real2(-0.0)

// z^p + c, for p from 1 to 8.
real2 power_add(real2 z, const int p, real2 c) {
  real2 half_power = p >= 4 ? square_add(z, NOTHING) : z;
  if (p == 6 || p == 7)
    half_power = multiply_add(half_power, z, NOTHING);
  if (p == 8)
    half_power = square_add(half_power, NOTHING);
  if (p == 1)
    return exact_sum(z, c);
  return p % 2 == 0 ? square_add(half_power, c) : multiply_add(square_add(half_power, NOTHING), z, c);
}

real2 formula_step(real2 z, real2 c) {
  if (!HAS_FOLD(VKF_FOLDS_AFTER))
    return power_add(fold_before(z), POWER, c);
  return exact_sum(fold_after(power_add(fold_before(z), POWER, NOTHING)), c);
}

float sign_if(const bool folded, real value) {
  return folded && value < 0 ? -1.0 : 1.0;
}

// How a small change `dz` of z changes the step's result.
vec2 formula_tangent(real2 z, vec2 dz) {
  dz *= vec2(sign_if(HAS_FOLD(VKF_FOLD_X), z.x),
             sign_if(HAS_FOLD(VKF_FOLD_Y), z.y) * (HAS_FOLD(VKF_FOLD_CONJUGATE) ? -1.0 : 1.0));
  z = fold_before(z);
  dz = times(float(POWER) * vec2(power_add(z, POWER - 1, NOTHING)), dz);
  real2 raised = power_add(z, POWER, NOTHING);
  return dz * vec2(sign_if(HAS_FOLD(VKF_FOLD_REAL), raised.x), sign_if(HAS_FOLD(VKF_FOLD_IMAGINARY), raised.y));
}
