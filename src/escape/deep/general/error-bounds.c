#include "escape/deep/general/error-bounds.h"

#define NONE                                                                                                 \
  { 0, VKF_ZERO_EXPONENT }
#define PLUS vkf_wide_add
#define TIMES vkf_wide_multiply
#define OVER vkf_wide_over

static const VkfNodeBound still = {
    .size = NONE, .by_state = NONE, .by_pixel = NONE, .curve = NONE, .noise = NONE};
static const VkfWide one = {1, 0};

typedef struct {
  VkfNodeBound *nodes;
  const VkfWideComplex *values;
  VkfStepBounds step;
  gboolean strains; /* a test's own bending does not matter, only whether it holds */
} Bounding;

static void tighten(VkfInverseReach *reach, VkfWide of_state, VkfWide of_pixel) {
  *reach =
      (VkfInverseReach){vkf_wide_max(reach->of_state, of_state), vkf_wide_max(reach->of_pixel, of_pixel)};
}

static VkfWide root_of(VkfWide a) {
  return vkf_wide(sqrt(a.m * (1 + (a.e & 1))), a.e >> 1);
}

/* The number must keep its sign. */
static void add_barrier(Bounding *self, const VkfNodeBound *a) {
  tighten(&self->step.barrier, PLUS(OVER(a->by_state, a->size), root_of(OVER(a->curve, a->size))),
          OVER(a->by_pixel, a->size));
}

/* For a value that is `height` above a branch cut. If that is 0, the sign of `side` decides. */
static void add_cut(Bounding *self, const VkfNodeBound *height, const VkfNodeBound *side) {
  const int most_lost_bits = 16, least_exponent = -60;
  const VkfNodeBound *y = height->size.m != 0 ? height : side;
  add_barrier(self, height);
  add_barrier(self, y);
  self->step.grazes_cut |=
      y->size.m != 0 && (y->noise.e - y->size.e > most_lost_bits || y->size.e < least_exponent);
}

static VkfNodeBound sum(const VkfNodeBound *a, const VkfNodeBound *b) {
  return (VkfNodeBound){.size = one,
                        .by_state = PLUS(a->by_state, b->by_state),
                        .by_pixel = PLUS(a->by_pixel, b->by_pixel),
                        .curve = PLUS(a->curve, b->curve),
                        .noise = PLUS(a->noise, b->noise)};
}

static VkfNodeBound scaled(const VkfNodeBound *a, VkfWide factor) {
  return (VkfNodeBound){.size = one,
                        .by_state = TIMES(a->by_state, factor),
                        .by_pixel = TIMES(a->by_pixel, factor),
                        .curve = TIMES(a->curve, factor),
                        .noise = TIMES(a->noise, factor)};
}

static VkfWide pixel_strain(const VkfNodeBound *a, const VkfNodeBound *other) {
  return other->by_state.m != 0 || other->by_pixel.m != 0 ? OVER(a->by_pixel, a->size) : still.size;
}

static VkfNodeBound product(Bounding *self, const VkfNodeBound *a, const VkfNodeBound *b) {
  VkfNodeBound first = scaled(a, b->size), second = scaled(b, a->size), both = sum(&first, &second);
  both.curve = PLUS(both.curve, TIMES(a->by_state, b->by_state));
  VkfWide of_a = OVER(a->by_state, a->size), of_b = OVER(b->by_state, b->size);
  if (self->strains)
    tighten(&self->step.strain, vkf_wide_exceeds(of_a, of_b) ? of_b : of_a,
            vkf_wide_max(pixel_strain(a, b), pixel_strain(b, a)));
  return both;
}

/* A function with this size and slope, which bends over the distance `reach`. */
static VkfNodeBound function(Bounding *self, const VkfNodeBound *a, VkfWide size, VkfWide slope,
                             VkfWide reach) {
  VkfNodeBound result = scaled(a, slope);
  VkfWide bend = OVER(vkf_wide_max(slope, OVER(size, reach)), reach);
  result.size = size;
  result.curve = PLUS(result.curve, TIMES(bend, TIMES(a->by_state, a->by_state)));
  result.noise = PLUS(result.noise, size);
  if (self->strains)
    tighten(&self->step.strain, OVER(a->by_state, reach), OVER(a->by_pixel, reach));
  return result;
}

static VkfNodeBound bound_of(Bounding *self, const VkfProgram *program, int at, VkfWide size) {
  const VkfNode *node = vkf_program_node(program, at),
                *operand = vkf_program_node(program, node->operands[0]);
  const VkfNodeBound *a = &self->nodes[node->operands[0]], *b = &self->nodes[node->operands[1]];
  switch (node->op) {
  case VKF_OP_PIXEL:
    return (VkfNodeBound){.size = size, .by_state = NONE, .by_pixel = one, .curve = NONE, .noise = size};
  case VKF_OP_ADD:
    return sum(a, b);
  case VKF_OP_MULTIPLY:
    return product(self, a, b);
  case VKF_OP_DIVIDE: {
    VkfWide inverse = vkf_wide_reciprocal(b->size);
    VkfNodeBound reciprocal = function(self, b, inverse, TIMES(inverse, inverse), b->size);
    return product(self, a, &reciprocal);
  }
  case VKF_OP_REAL:
  case VKF_OP_IMAGINARY:
    if (node->op == VKF_OP_IMAGINARY && operand->is_real)
      return still;
    return operand->op == VKF_OP_STATE
               ? (VkfNodeBound){.size = size, .by_state = one, .by_pixel = NONE, .curve = NONE, .noise = size}
               : *a;
  case VKF_OP_FOLD_REAL:
  case VKF_OP_FOLD_IMAGINARY:
    add_barrier(self, b);
    return *a;
  case VKF_OP_EXP:
    return function(self, a, size, size, one);
  case VKF_OP_LOG:
  case VKF_OP_SQRT:
    if (self->values[node->operands[0]].re < 0 && self->values[node->operands[3]].re == 0)
      add_cut(self, b, &self->nodes[node->operands[2]]);
    else
      add_barrier(self, a);
    return function(self, a, size, vkf_wide_reciprocal(node->op == VKF_OP_LOG ? a->size : PLUS(size, size)),
                    a->size);
  case VKF_OP_SIN:
  case VKF_OP_COS:
    return function(self, a, size,
                    vkf_wide_complex_size(self->values[node->op == VKF_OP_SIN ? at + 1 : at - 1]), one);
  case VKF_OP_TAN: {
    VkfWide cosine = self->nodes[node->operands[2]].size;
    return function(self, a, size, vkf_wide_reciprocal(TIMES(cosine, cosine)), cosine.e < 0 ? cosine : one);
  }
  case VKF_OP_FLOOR:
  case VKF_OP_GREATER:
    add_barrier(self, node->op == VKF_OP_FLOOR ? b : &self->nodes[node->operands[2]]);
    return still;
  case VKF_OP_CHOOSE:
    return self->nodes[node->operands[a->size.m != 0 ? 1 : 2]];
  case VKF_OP_UNLESS_ZERO:
    add_barrier(self, a);
    return a->size.m != 0 ? *b : still;
  default:
    return *a;
  }
}

static void bound_node(Bounding *self, const VkfProgram *program, int at) {
  VkfWide size = vkf_wide_complex_size(self->values[at]);
  self->nodes[at] = bound_of(self, program, at, size);
  self->nodes[at].size = size;
  /* Sines stop growing before they overflow, which shows only in what is made of them. */
  VkfOp op = vkf_program_node(program, at)->op;
  if (op != VKF_OP_SIN && op != VKF_OP_COS)
    self->step.largest_exponent = MAX(self->step.largest_exponent, size.e);
}

void vkf_error_bounds_init(VkfErrorBounds *self, const VkfProgram *program) {
  *self = (VkfErrorBounds){program, g_new0(VkfNodeBound, program->graph.nodes->len)};
}

void vkf_error_bounds_clear(VkfErrorBounds *self) {
  g_free(self->nodes);
}

void vkf_error_bounds_start(VkfErrorBounds *self, const VkfWideComplex *values) {
  Bounding bounding = {
      .nodes = self->nodes, .values = values, .step = {still, {NONE, NONE}, {NONE, NONE}}, .strains = TRUE};
  g_autofree guint8 *used = vkf_program_flag_used(self->program, FALSE);
  for (int at = 0; at < (int)self->program->graph.nodes->len; at++) {
    VkfWide size = vkf_wide_complex_size(values[at]);
    self->nodes[at] =
        (VkfNodeBound){.size = size, .by_state = NONE, .by_pixel = NONE, .curve = NONE, .noise = size};
    if (used[at] && vkf_program_node(self->program, at)->pace == VKF_PER_PIXEL)
      bound_node(&bounding, self->program, at);
  }
  self->of_start = bounding.step;
  self->of_start.grazes_cut = FALSE; /* the start is never worked out in floats */
}

VkfStepBounds vkf_error_bounds_of_step(VkfErrorBounds *self, const VkfBody *body,
                                       const VkfWideComplex *values) {
  const VkfProgram *program = self->program;
  Bounding bounding = {self->nodes, values, self->of_start};
  for (int v = 0; v < program->variables; v++) {
    VkfWide size = vkf_wide_complex_size(values[program->state[v]]);
    self->nodes[program->state[v]] =
        (VkfNodeBound){.size = size, .by_state = one, .by_pixel = NONE, .curve = NONE, .noise = size};
  }
  for (VkfPurpose purpose = VKF_FOR_NEXT; purpose <= VKF_FOR_TEST; purpose++) {
    bounding.strains = purpose == VKF_FOR_NEXT;
    for (guint i = 0; i < body->nodes[purpose]->len; i++)
      bound_node(&bounding, program, g_array_index(body->nodes[purpose], int, i));
  }
  VkfNodeBound *next = &bounding.step.next;
  for (int v = 0; v < program->variables; v++) {
    const VkfNodeBound *one_next = &self->nodes[body->next[v]];
    *next = (VkfNodeBound){.size = vkf_wide_max(next->size, one_next->size),
                           .by_state = vkf_wide_max(next->by_state, one_next->by_state),
                           .by_pixel = vkf_wide_max(next->by_pixel, one_next->by_pixel),
                           .curve = vkf_wide_max(next->curve, one_next->curve),
                           .noise = vkf_wide_max(next->noise, one_next->noise)};
  }
  for (guint i = 0; i < body->stored->len; i++) {
    const VkfNodeBound *stored = &self->nodes[g_array_index(body->stored, int, i)];
    if (stored->by_state.m != 0 || stored->by_pixel.m != 0)
      bounding.step.lost_bits = MAX(bounding.step.lost_bits, stored->noise.e - stored->size.e);
  }
  return bounding.step;
}
