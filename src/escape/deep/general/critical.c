/* Schroeder's iteration on the slope f', which unlike Newton's is quick at multiple roots too:
 * z <- z - f' f'' / (f''^2 - f' f'''). */
#include "escape/deep/general/critical.h"

enum { MOST_ROUNDS = 40, FARTHEST_EXPONENT = 14 };

VkfWideMatrix vkf_slope_at(VkfFormulaStep *step, guint position, VkfWideComplex point) {
  const VkfProgram *program = step->program;
  const VkfBody *body = vkf_program_body_at(program, position);
  for (int v = 0; v < program->variables; v++)
    step->values[program->state[v]] = v == 0 ? point : step->values[program->start[v]];
  vkf_rough_step(step->values, program, body);
  return vkf_block_of(step->values, body->slopes[0]);
}

VkfFlatness vkf_flatness_at(VkfFormulaStep *step, guint position, VkfWideComplex point) {
  int log2_offset = CLAMP(point.e, -3, 0) - 7;
  double log2_slopes[2];
  for (int i = 0; i < 2; i++) {
    VkfWideComplex beside = vkf_wide_complex_add(point, vkf_wide_complex(0.8, 0.6, log2_offset + i));
    log2_slopes[i] = vkf_exact_log2(vkf_wide_matrix_size(vkf_slope_at(step, position, beside)));
  }
  double order = 1 + log2_slopes[1] - log2_slopes[0];
  order = fabs(order - round(order)) < 0.1 ? round(order) : order;
  return (VkfFlatness){order, log2_slopes[0] - log2(fmax(order, 1)) - (order - 1) * log2_offset};
}

static gboolean settle(VkfFormulaStep *step, guint position, VkfWideComplex *point) {
  const VkfBody *body = vkf_program_body_at(step->program, position);
  VkfWideComplex best = *point;
  VkfWide least = {1, -VKF_ZERO_EXPONENT};
  for (int round = 0; round < MOST_ROUNDS && point->e < FARTHEST_EXPONENT; round++) {
    VkfWideMatrix slope = vkf_slope_at(step, position, *point);
    VkfWideComplex f1 = step->values[body->slopes[0][0]], f2 = step->values[body->bends[0]],
                   f3 = step->values[body->bends[1]];
    VkfWideComplex move = vkf_wide_complex_divide(
        vkf_wide_complex_multiply(f1, f2),
        vkf_wide_complex_subtract(vkf_wide_complex_multiply(f2, f2), vkf_wide_complex_multiply(f1, f3)));
    /* At a multiple root the steps end in noise. */
    if (vkf_wide_exceeds(least, vkf_wide_complex_size(f1))) {
      least = vkf_wide_complex_size(f1);
      best = *point;
    }
    if (move.e < MAX(point->e, -40) - 46)
      break;
    move.im *= vkf_matrix_reflects(slope.m) ? -1 : 1;
    *point = vkf_wide_complex_subtract(*point, move);
  }
  *point = best.e < -40 ? vkf_wide_complex(0, 0, 0) : best;
  return least.e < -24;
}

gboolean vkf_critical_find(VkfFormulaStep *step, guint position, VkfWideComplex *point) {
  gboolean is_flat = vkf_slope_at(step, position, *point).e < -48 ||
                     (step->program->is_conformal && settle(step, position, point));
  /* A fold through the point may be flat on one side only. */
  return (is_flat || !step->program->is_conformal) &&
         vkf_flatness_is_critical(vkf_flatness_at(step, position, *point));
}

/* FALSE once the point has settled. */
static gboolean refine_once(VkfFormulaStep *step, guint position, mpc_ptr point, mpfr_prec_t bits) {
  VkfMachine *machine = &step->machine;
  const VkfBody *body = vkf_program_body_at(step->program, position);
  /* A multiple root is blurred by the root of the rounding. */
  vkf_machine_set_bits(machine, 3 * bits);
  vkf_formula_step_place(step, position, point);
  for (VkfPurpose purpose = 0; purpose < VKF_PURPOSES; purpose++) {
    vkf_machine_run(machine, body, purpose);
    vkf_rough_take(step->values, machine, body->nodes[purpose]);
  }
  mpc_srcptr f1 = machine->values[body->slopes[0][0]], f2 = machine->values[body->bends[0]],
             f3 = machine->values[body->bends[1]];
  mpc_t move, divisor;
  mpc_init2(move, bits);
  mpc_init2(divisor, bits);
  mpc_mul(move, f1, f3, MPC_RNDNN);
  mpc_sqr(divisor, f2, MPC_RNDNN);
  mpc_sub(divisor, divisor, move, MPC_RNDNN);
  mpc_mul(move, f1, f2, MPC_RNDNN);
  gboolean moves = mpc_cmp_si(divisor, 0) != 0;
  if (moves)
    mpc_div(move, move, divisor, MPC_RNDNN);
  if (vkf_matrix_reflects(vkf_block_of(step->values, body->slopes[0]).m))
    mpc_conj(move, move, MPC_RNDNN);
  int size = vkf_complex_rounded(move).e;
  moves = moves && size < -6 && size > -mpfr_get_prec(mpc_realref(point));
  if (moves)
    mpc_sub(point, point, move, MPC_RNDNN);
  mpc_clear(move);
  mpc_clear(divisor);
  return moves;
}

void vkf_critical_refine(VkfFormulaStep *step, guint position, mpc_ptr point) {
  mpfr_prec_t wanted = mpfr_get_prec(mpc_realref(point)), bits = 64;
  for (int round = 0; step->program->is_conformal && round < MOST_ROUNDS; round++) {
    bits = MIN(2 * bits, wanted);
    if (!refine_once(step, position, point, bits) && bits == wanted)
      break;
  }
}

static int by_distance(const void *a, const void *b, void *hint) {
  VkfWide to_a = vkf_distance(*(const VkfWideComplex *)a, *(VkfWideComplex *)hint);
  VkfWide to_b = vkf_distance(*(const VkfWideComplex *)b, *(VkfWideComplex *)hint);
  return vkf_wide_exceeds(to_a, to_b) - vkf_wide_exceeds(to_b, to_a);
}

GArray *vkf_critical_search(VkfFormulaStep *step, guint position, VkfWideComplex hint) {
  const int seeds = step->program->is_conformal ? 24 : 0;
  GArray *found = g_array_new(FALSE, FALSE, sizeof(VkfWideComplex));
  for (int i = -2; i < seeds; i++) {
    double radius = 0.1 * pow(1.2, i), angle = i * 2.39996;
    VkfWideComplex point =
        i == -2 ? hint
                : vkf_wide_complex(i < 0 ? 0 : radius * cos(angle), i < 0 ? 0 : radius * sin(angle), 0);
    gboolean is_new = vkf_critical_find(step, position, &point);
    for (guint j = 0; j < found->len; j++)
      is_new = is_new && !vkf_critical_same(point, g_array_index(found, VkfWideComplex, j));
    if (is_new)
      g_array_append_val(found, point);
  }
  g_array_sort_with_data(found, by_distance, &hint);
  return found;
}

gboolean vkf_critical_find_far(VkfFormulaStep *step, mpc_ptr point) {
  static const int directions[][2] = {{-1, 0}, {1, 0}, {0, 1}, {0, -1}};
  const VkfBody *body = vkf_program_body_at(step->program, 0);
  for (size_t i = 0; i < G_N_ELEMENTS(directions); i++) {
    VkfWideComplex far = vkf_wide_complex(directions[i][0], directions[i][1], 40);
    vkf_slope_at(step, 0, far);
    /* The terms themselves must be flat, or floats could not tell how flat their sum is. */
    vkf_error_bounds_of_step(&step->errors, body, step->values);
    const VkfNodeBound *next = &step->errors.nodes[body->next[0]];
    if (next->by_state.e < -60 && next->size.e < FARTHEST_EXPONENT) {
      vkf_complex_set_wide(point, far);
      return TRUE;
    }
  }
  return FALSE;
}
