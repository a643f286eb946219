#include "escape/deep/general/rebase-points.h"

/* The rest are kept for those that an orbit comes close to. */
enum { FOUND_AT_FIRST = 5, MOST_SEARCHES = 200 };

static gboolean is_known(const VkfRebasePoints *self, VkfWideComplex point) {
  for (int j = 0; j < self->count; j++)
    if (vkf_critical_same(point, self->each[j].rough))
      return TRUE;
  return FALSE;
}

static void complete(VkfRebasePoint *rebase_point, double order) {
  rebase_point->is_there = TRUE;
  rebase_point->rough = vkf_complex_rounded(rebase_point->point);
  rebase_point->order = order;
}

static void add(VkfRebasePoints *self, guint position, VkfWideComplex point) {
  VkfRebasePoint *rebase_point = &self->each[self->count++];
  vkf_complex_set_wide(rebase_point->point, point);
  vkf_critical_refine(self->step, position, rebase_point->point);
  complete(rebase_point, vkf_flatness_at(self->step, position, point).order);
}

static void search(VkfRebasePoints *self, VkfWideComplex start) {
  const VkfProgram *program = self->step->program;
  for (guint position = 0; position < program->schedule->len; position++) {
    if (memchr(program->schedule->data, program->schedule->data[position], position))
      continue;
    g_autoptr(GArray) found = vkf_critical_search(self->step, position, start);
    for (guint i = 0; i < found->len && self->count < FOUND_AT_FIRST; i++)
      if (!is_known(self, g_array_index(found, VkfWideComplex, i)))
        add(self, position, g_array_index(found, VkfWideComplex, i));
  }
}

void vkf_rebase_points_init(VkfRebasePoints *self, VkfFormulaStep *step, mpfr_prec_t bits) {
  const VkfProgram *program = step->program;
  *self = (VkfRebasePoints){step,
                            .searches_left = program->is_conformal && !program->is_tame ? MOST_SEARCHES : 0};
  for (int j = 0; j < VKF_MAX_REBASE_POINTS; j++) {
    mpc_init2(self->each[j].point, bits);
    mpc_set_ui(self->each[j].point, 0, MPC_RNDNN);
  }
  VkfRebasePoint *home = &self->each[0], *far = &self->each[VKF_FAR_REBASE_POINT];
  if (program->is_tame) {
    int order = 1;
    for (guint i = 0; i < program->bodies->len; i++)
      order = MAX(order, vkf_program_body(program, i)->degree);
    complete(&self->each[self->count++], order);
  } else if (program->is_autonomous) {
    search(self, step->values[program->usual_start]);
    if (vkf_critical_find_far(step, far->point))
      complete(far, INFINITY);
  }
  /* The start is better known than any search finds it. */
  vkf_machine_set_bits(&step->machine, bits);
  vkf_formula_step_place(step, 0, step->machine.values[program->usual_start]);
  int log2_gap = vkf_formula_step_gap(step, home->point).e;
  self->home_is_start = self->count == 0 || log2_gap < (program->is_tame        ? -bits
                                                        : program->is_conformal ? 24 - bits
                                                                                : -48);
  if (self->home_is_start) {
    mpc_set(home->point, step->machine.values[program->usual_start], MPC_RNDNN);
    complete(home, self->count ? home->order : 1);
    self->count = MAX(self->count, 1);
  }
}

void vkf_rebase_points_clear(VkfRebasePoints *self) {
  for (int j = 0; j < VKF_MAX_REBASE_POINTS; j++)
    mpc_clear(self->each[j].point);
}

gboolean vkf_rebase_points_discover(VkfRebasePoints *self, const VkfFormulaStep *orbit) {
  if (self->searches_left == 0 || self->count == VKF_FAR_REBASE_POINT)
    return FALSE;
  /* At a distance d from a critical point, the slope is about d times the second derivative. */
  int log2_distance = orbit->slope.e - orbit->values[orbit->body->bends[0]].e;
  VkfWideComplex point = vkf_formula_step_variable(orbit, 0);
  if (log2_distance > -8 || orbit->slope.e > 0)
    return FALSE;
  if (vkf_rebase_points_nearest(self, orbit).gap.e < MAX(log2_distance, -40) + 6)
    return FALSE;
  self->searches_left--;
  if (!vkf_critical_find(self->step, orbit->position, &point) || is_known(self, point))
    return FALSE;
  add(self, orbit->position, point);
  return TRUE;
}

VkfNearest vkf_rebase_points_nearest(const VkfRebasePoints *self, const VkfFormulaStep *orbit) {
  VkfWideComplex point = vkf_formula_step_variable(orbit, 0);
  int nearest = 0;
  for (int j = 1; j < self->count; j++)
    if (vkf_wide_exceeds(vkf_distance(point, self->each[nearest].rough),
                         vkf_distance(point, self->each[j].rough)))
      nearest = j;
  VkfWideComplex gap = vkf_wide_complex_subtract(point, self->each[nearest].rough);
  int least_clear_exponent = self->each[nearest].rough.e - 2;
  if (gap.e < least_clear_exponent)
    gap = vkf_formula_step_gap(orbit, self->each[nearest].point);
  return (VkfNearest){nearest, gap.e < least_clear_exponent, gap};
}
