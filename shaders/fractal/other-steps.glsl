// The formulas that are not a folded z^p + c. They are iterated directly, never perturbed.
//
// This file is also compiled as C, for --verify. So it uses only what both languages are given: real and
// real2 with + and -, a real times a real2, RE, IM, PAIR, PRODUCT, PRECISE and FUNCTION.

#define VKF_STEP_POWER 0
#define VKF_STEP_BARNSLEY_1 1
#define VKF_STEP_BARNSLEY_2 2
#define VKF_STEP_BARNSLEY_3 3
#define VKF_STEP_SPIDER 4
#define VKF_STEP_MAN_O_WAR 5
#define VKF_STEP_LAMBDA 6
#define VKF_STEP_SIERPINSKI 7
#define VKF_STEP_NEWTON 8
#define VKF_STEP_PHOENIX 9

FUNCTION real norm_of(real2 a) {
  PRECISE real norm = RE(a) * RE(a) + IM(a) * IM(a);
  return norm;
}

// The nudge keeps an exact hit on a root from dividing by zero.
FUNCTION real2 reciprocal_of(real2 a) {
  a = a + PAIR(1e-18, 0);
  PRECISE real2 reciprocal = (1 / norm_of(a)) * PAIR(RE(a), -IM(a));
  return reciprocal;
}

FUNCTION real2 raised_to(real2 a, int power) {
  real2 raised = a;
  UNROLLED for (int k = 1; k < power; k++) raised = PRODUCT(raised, a);
  return raised;
}

// Newton's point is w. What escapes is z = 1/(1 - w^-p), which grows as w nears a root.
FUNCTION VkfPair newton_step(real2 z, real2 w, int power) {
  // Near a root, 1 - w^-p has lost its digits. There z is followed by a series that does not cancel.
  bool near = norm_of(z) > 256;
  PRECISE real2 t = (1 / REAL(power)) * (near ? reciprocal_of(z) : PAIR(1, 0) - raised_to(reciprocal_of(w), power));
  PRECISE real2 series = PAIR(0, 0);
  int binomial = 1;
  UNROLLED for (int k = power; k >= 2; k--) {
    series = PAIR(binomial, 0) - PRODUCT(series, t);
    binomial = binomial * k / (power - k + 1);
  }
  w = PRODUCT(w, PAIR(1, 0) - t);
  PRECISE real2 close = PRODUCT(raised_to(PAIR(1, 0) - t, power), reciprocal_of(PRODUCT(PRODUCT(t, t), series)));
  return STATE(near ? close : reciprocal_of(PAIR(1, 0) - raised_to(reciprocal_of(w), power)), w);
}

// One step. w is a second number that some formulas remember, and q is the Phoenix parameter.
FUNCTION VkfPair other_step(int step, real2 z, real2 w, real2 c, real2 q, int power) {
  real2 one = PAIR(1, 0);
  PRECISE real2 next = z;
  PRECISE real2 memory = z;
  switch (step) {
  case VKF_STEP_BARNSLEY_1:
    next = PRODUCT(RE(z) >= 0 ? z - one : z + one, c);
    break;
  case VKF_STEP_BARNSLEY_2:
    next = PRODUCT(IM(PRODUCT(z, c)) >= 0 ? z - one : z + one, c);
    break;
  case VKF_STEP_BARNSLEY_3:
    next = PRODUCT(z, z) - one + (RE(z) > 0 ? REAL(0) : RE(z)) * c;
    break;
  case VKF_STEP_SPIDER:
    next = PRODUCT(z, z) + w + c;
    memory = REAL(0.5) * w + next;
    break;
  case VKF_STEP_MAN_O_WAR:
    next = PRODUCT(z, z) + w + c;
    break;
  case VKF_STEP_LAMBDA:
    next = PRODUCT(c, PRODUCT(z, one - z));
    break;
  case VKF_STEP_SIERPINSKI:
    next = z + z - (IM(z) > 0.5 ? PAIR(0, 1) : RE(z) > 0.5 ? one : PAIR(0, 0));
    break;
  case VKF_STEP_NEWTON:
    return newton_step(z, w, power);
  case VKF_STEP_PHOENIX:
    next = PRODUCT(z, z) + c + PRODUCT(q, w);
    break;
  }
  return STATE(next, memory);
}
