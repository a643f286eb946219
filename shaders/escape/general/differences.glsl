// The same operations on a value that is carried three ways: that of the reference, the point's offset from it,
// and the point's own. Each offset is formed without subtracting large numbers: see docs/deep-zoom.md.
//
// This is included twice, with NUMBER as vec2 and as Wide, and MAKE turning a vec2 into one. Where an operation
// takes `reference`, that is its result for the reference, which the wide kernel has from the CPU.

struct TRIPLE {
  NUMBER reference, offset, own;
};

#define EACH(operation, a) TRIPLE(operation(a.reference), operation(a.offset), operation(a.own))

TRIPLE still(NUMBER a) {
  return TRIPLE(a, MAKE(vec2(0)), a);
}

// For where the two are so far apart that their difference does not cancel.
TRIPLE apart(NUMBER reference, NUMBER own) {
  return TRIPLE(reference, add(own, negate(reference)), own);
}

// `terms` is the size of those that the offset was summed from. If they dwarf both values, it has lost digits.
TRIPLE tightest(TRIPLE a, int terms) {
  return CAREFUL && terms > max(size_of(a.reference), size_of(a.own)) + 2 ? apart(a.reference, a.own) : a;
}

// A sum or a part can cancel. Reference and offset then give the point's own value better than its operands,
// whose size is `terms`.
TRIPLE settle(TRIPLE a, int terms, NUMBER reference) {
  return TRIPLE(reference, a.offset, size_of(a.offset) > terms ? a.own : add(reference, a.offset));
}

TRIPLE add(TRIPLE a, TRIPLE b) {
  return TRIPLE(add(a.reference, b.reference), add(a.offset, b.offset), add(a.own, b.own));
}

TRIPLE add(TRIPLE a, NUMBER b) {
  return TRIPLE(add(a.reference, b), a.offset, add(a.own, b));
}

TRIPLE add(TRIPLE a, TRIPLE b, NUMBER reference) {
  return settle(add(a, b), max(size_of(a.own), size_of(b.own)), reference);
}

TRIPLE add(TRIPLE a, NUMBER b, NUMBER reference) {
  return settle(add(a, b), max(size_of(a.own), size_of(b)), reference);
}

TRIPLE negate(TRIPLE a) {
  return EACH(negate, a);
}

TRIPLE turn(TRIPLE a) {
  return EACH(turn, a);
}

TRIPLE conjugate(TRIPLE a) {
  return EACH(conjugate, a);
}

TRIPLE real_part(TRIPLE a) {
  return EACH(real_part, a);
}

TRIPLE imaginary_part(TRIPLE a) {
  return EACH(imaginary_part, a);
}

TRIPLE real_part(TRIPLE a, NUMBER reference) {
  return settle(real_part(a), size_of(a.own), reference);
}

TRIPLE imaginary_part(TRIPLE a, NUMBER reference) {
  return settle(imaginary_part(a), size_of(a.own), reference);
}

// (A + a)(B + b) - AB = aB + (A + a)b
TRIPLE multiply(TRIPLE a, TRIPLE b) {
  NUMBER first = multiply(a.offset, b.reference);
  return tightest(TRIPLE(multiply(a.reference, b.reference), add(first, multiply(a.own, b.offset)), multiply(a.own, b.own)),
                  size_of(first));
}

TRIPLE square(TRIPLE a) {
  return TRIPLE(square(a.reference), multiply(add(a.reference, a.own), a.offset), square(a.own));
}

TRIPLE multiply(TRIPLE a, NUMBER b) {
  return TRIPLE(multiply(a.reference, b), multiply(a.offset, b), multiply(a.own, b));
}

TRIPLE scale(TRIPLE a, NUMBER b) {
  return TRIPLE(scale(a.reference, b), scale(a.offset, b), scale(a.own, b));
}

TRIPLE divide(TRIPLE a, NUMBER b) {
  return TRIPLE(divide(a.reference, b), divide(a.offset, b), divide(a.own, b));
}

// (A + a)/(B + b) - A/B = (a - b A/B)/(B + b)
TRIPLE divide(TRIPLE a, TRIPLE b) {
  NUMBER reference = divide(a.reference, b.reference), own = divide(a.own, b.own);
  NUMBER offset = divide(add(a.offset, negate(multiply(reference, b.offset))), b.own);
  return is_zero(b.reference) || is_zero(b.own)
             ? apart(reference, own)
             : tightest(TRIPLE(reference, offset, own), size_of(a.offset) - size_of(b.own));
}

// |X + x| - |X| is +-x, less 2|X| if the point is on the other side of the fold.
NUMBER crossing(TRIPLE x) {
  bool crossed = (leading(x.reference) < 0) != (leading(x.own) < 0);
  return crossed ? scale(fold_real(x.reference, x.reference), MAKE(vec2(-2, 0))) : MAKE(vec2(0));
}

TRIPLE fold_real(TRIPLE a, TRIPLE x) {
  return TRIPLE(fold_real(a.reference, x.reference), add(fold_real(a.offset, x.own), crossing(x)), fold_real(a.own, x.own));
}

TRIPLE fold_imaginary(TRIPLE a, TRIPLE y) {
  return TRIPLE(fold_imaginary(a.reference, y.reference), add(fold_imaginary(a.offset, y.own), turn(crossing(y))),
                fold_imaginary(a.own, y.own));
}

// e^(A + a) - e^A = e^A (e^a - 1)
TRIPLE exponential(TRIPLE a, NUMBER reference) {
  bool close = size_of(a.offset) < -1;
  NUMBER grown = exponential(close ? a.offset : a.own);
  vec2 sum = exp_quotient(NARROW(a.offset));
  return close ? TRIPLE(reference, multiply(reference, multiply(a.offset, MAKE(sum))), multiply(reference, grown))
               : apart(reference, grown);
}

// The point's height above a branch cut. If it is on the cut and the reference is not, its offset takes back all of
// the reference's height but for rounding, which must not pick a side.
NUMBER height(TRIPLE y) {
  return is_zero(y.offset) ? y.reference : size_of(y.own) < size_of(y.reference) - 20 ? MAKE(vec2(0)) : y.own;
}

// log(A + a) - log A = 2 atanh(a/(2A + a)), plus a whole turn if the point is across the cut.
TRIPLE logarithm(TRIPLE a, TRIPLE y, TRIPLE side, TRIPLE any_branch, NUMBER reference) {
  NUMBER ratio = divide(a.offset, add(a.reference, a.own));
  vec2 sum = 2 * atanh_quotient(NARROW(ratio));
  bool has_cut = leading(a.reference) < 0 && is_zero(any_branch.own);
  float turns = has_cut ? float(is_below_cut(y.reference, side.reference)) - float(is_below_cut(height(y), side.own)) : 0;
  note_jump(turns != 0, 2);
  NUMBER offset = add(multiply(ratio, MAKE(sum)), MAKE(vec2(0, 2 * PI * turns)));
  return size_of(ratio) < -3 && size_of(a.offset) < size_of(a.reference)
             ? TRIPLE(reference, offset, add(reference, offset))
             : apart(reference, logarithm(a.own, height(y), side.own, any_branch.own));
}

// sqrt(A + a) - sqrt A = a/(sqrt(A + a) + sqrt A)
TRIPLE root(TRIPLE a, TRIPLE y, TRIPLE side, NUMBER reference) {
  TRIPLE far = apart(reference, root(a.own, height(y), side.own));
  NUMBER sum = add(far.own, reference);
  note_jump(size_of(sum) < size_of(far.offset), size_of(far.offset));
  return size_of(sum) >= size_of(far.offset) ? TRIPLE(reference, divide(a.offset, sum), far.own) : far;
}

// By the angle-sum formulas, with cos a - 1 = -sin^2 a/(1 + cos a).
void sine_and_cosine(TRIPLE a, NUMBER S, NUMBER C, out TRIPLE sine, out TRIPLE cosine) {
  bool close = size_of(a.offset) < 0;
  NUMBER s, c;
  sine_and_cosine(close ? a.offset : a.own, s, c);
  NUMBER sag = negate(divide(square(s), add(c, MAKE(vec2(1, 0)))));
  NUMBER of_sine = add(multiply(S, sag), multiply(C, s)), of_cosine = add(multiply(C, sag), negate(multiply(S, s)));
  sine = close ? TRIPLE(S, of_sine, add(S, of_sine)) : apart(S, s);
  cosine = close ? TRIPLE(C, of_cosine, add(C, of_cosine)) : apart(C, c);
}

// tan(A + a) - tan A = sin a/(cos A cos(A + a))
TRIPLE tangent(TRIPLE a, TRIPLE sine, TRIPLE cosine) {
  TRIPLE far = apart(divide(sine.reference, cosine.reference), divide(sine.own, cosine.own));
  NUMBER s, c;
  sine_and_cosine(a.offset, s, c);
  bool close = size_of(a.offset) < 0;
  note_jump(!close, size_of(far.own));
  return close ? TRIPLE(far.reference, divide(divide(s, cosine.reference), cosine.own), far.own) : far;
}

TRIPLE slack(TRIPLE x, NUMBER reference) {
  return TRIPLE(reference, x.offset, add(reference, x.offset));
}

TRIPLE round_down(TRIPLE x, TRIPLE its_slack) {
  float nearest = roundEven(NARROW(x.reference).x - NARROW(its_slack.reference).x);
  float own = size_of(x.offset) < 0 ? nearest + FLOOR(its_slack.own) : FLOOR(x.own);
  note_jump(own != nearest + FLOOR(its_slack.reference), 0);
  return apart(MAKE(vec2(nearest + FLOOR(its_slack.reference), 0)), MAKE(vec2(own, 0)));
}

TRIPLE greater(TRIPLE x, TRIPLE y, TRIPLE margin) {
  // Offsets mean nothing once numbers have stopped growing.
  bool overflowed = CAREFUL && max(size_of(x.own), size_of(y.own)) >= VKF_OVERFLOW_EXPONENT / 2;
  return apart(MAKE(vec2(leading(margin.reference) > 0, 0)),
               MAKE(vec2(overflowed ? size_of(x.own) > size_of(y.own) : leading(margin.own) > 0, 0)));
}

// A point in the other branch than the reference is the gap between the two further from it.
TRIPLE choose(TRIPLE condition, TRIPLE a, TRIPLE b, TRIPLE gap) {
  bool first = leading(condition.own) != 0, strays = first != (leading(condition.reference) != 0);
  NUMBER jump = !strays ? MAKE(vec2(0)) : first ? gap.reference : negate(gap.reference);
  note_jump(strays, size_of(jump));
  return tightest(TRIPLE(choose(condition.reference, a.reference, b.reference), add(first ? a.offset : b.offset, jump),
                         first ? a.own : b.own),
                  size_of(jump));
}

TRIPLE choose(NUMBER condition, TRIPLE a, TRIPLE b) {
  return leading(condition) != 0 ? a : b;
}

TRIPLE unless_zero(TRIPLE a, TRIPLE b) {
  return is_zero(a.reference) || is_zero(a.own) ? apart(unless_zero(a.reference, b.reference), unless_zero(a.own, b.own)) : b;
}
