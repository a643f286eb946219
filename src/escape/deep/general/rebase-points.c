#include "escape/deep/general/rebase-points.h"

/* The rest are kept for those that an orbit comes close to. */
enum { FOUND_AT_FIRST = 5, MOST_SEARCHES = 200 };

static gboolean is_known(const VkfAnchors *self, VkfWideComplex point) {
  for (int j = 0; j < self->count; j++)
    if (vkf_critical_same(point, self->each[j].rough))
      return TRUE;
  return FALSE;
}

static void complete(VkfAnchor *anchor, double order) {
  anchor->is_there = TRUE;
  anchor->rough = vkf_complex_rounded(anchor->point);
  anchor->order = order;
}

static void add(VkfAnchors *self, guint position, VkfWideComplex point) {
  VkfAnchor *anchor = &self->each[self->count++];
  mpc_set_ui(anchor->point, 0, MPC_RNDNN);
  vkf_complex_add_wide(anchor->point, point);
  vkf_critical_refine(self->walker, position, anchor->point);
  complete(anchor, vkf_flatness_at(self->walker, position, point).order);
}

static void search(VkfAnchors *self, VkfWideComplex start) {
  const VkfProgram *program = self->walker->program;
  for (guint position = 0; position < program->schedule->len; position++) {
    if (memchr(program->schedule->data, program->schedule->data[position], position))
      continue;
    g_autoptr(GArray) found = vkf_critical_search(self->walker, position, start);
    for (guint i = 0; i < found->len && self->count < FOUND_AT_FIRST; i++)
      if (!is_known(self, g_array_index(found, VkfWideComplex, i)))
        add(self, position, g_array_index(found, VkfWideComplex, i));
  }
}

void vkf_anchors_init(VkfAnchors *self, VkfWalker *walker, mpfr_prec_t bits) {
  const VkfProgram *program = walker->program;
  *self =
      (VkfAnchors){walker, .searches_left = program->is_conformal && !program->is_tame ? MOST_SEARCHES : 0};
  for (int j = 0; j < VKF_MAX_ANCHORS; j++) {
    mpc_init2(self->each[j].point, bits);
    mpc_set_ui(self->each[j].point, 0, MPC_RNDNN);
  }
  VkfAnchor *home = &self->each[0], *far = &self->each[VKF_FAR_ANCHOR];
  if (program->is_tame) {
    int order = 1;
    for (guint i = 0; i < program->bodies->len; i++)
      order = MAX(order, vkf_program_body(program, i)->degree);
    complete(&self->each[self->count++], order);
  } else if (program->is_autonomous) {
    search(self, walker->values[program->usual_start]);
    if (vkf_critical_find_far(walker, far->point))
      complete(far, INFINITY);
  }
  /* The start is better known than any search finds it. */
  vkf_machine_set_bits(&walker->machine, bits);
  vkf_walker_place(walker, 0, walker->machine.values[program->usual_start]);
  int log2_gap = vkf_walker_gap(walker, home->point).e;
  self->home_is_start = self->count == 0 || log2_gap < (program->is_tame        ? -bits
                                                        : program->is_conformal ? 24 - bits
                                                                                : -48);
  if (self->home_is_start) {
    mpc_set(home->point, walker->machine.values[program->usual_start], MPC_RNDNN);
    complete(home, self->count ? home->order : 1);
    self->count = MAX(self->count, 1);
  }
}

void vkf_anchors_clear(VkfAnchors *self) {
  for (int j = 0; j < VKF_MAX_ANCHORS; j++)
    mpc_clear(self->each[j].point);
}

gboolean vkf_anchors_discover(VkfAnchors *self, const VkfWalker *orbit) {
  if (self->searches_left == 0 || self->count == VKF_FAR_ANCHOR)
    return FALSE;
  /* At a distance d from a critical point, the slope is about d times the second derivative. */
  int log2_distance = orbit->slope.e - orbit->values[orbit->body->bends[0]].e;
  VkfWideComplex point = vkf_walker_variable(orbit, 0), gap;
  if (log2_distance > -8 || orbit->slope.e > 0)
    return FALSE;
  vkf_anchors_nearest(self, orbit, &gap);
  if (gap.e < MAX(log2_distance, -40) + 6)
    return FALSE;
  self->searches_left--;
  if (!vkf_critical_find(self->walker, orbit->position, &point) || is_known(self, point))
    return FALSE;
  add(self, orbit->position, point);
  return TRUE;
}

int vkf_anchors_nearest(const VkfAnchors *self, const VkfWalker *orbit, VkfWideComplex *gap) {
  VkfWideComplex point = vkf_walker_variable(orbit, 0);
  int nearest = 0;
  for (int j = 1; j < self->count; j++)
    if (vkf_wide_exceeds(vkf_distance(point, self->each[nearest].rough),
                         vkf_distance(point, self->each[j].rough)))
      nearest = j;
  *gap = vkf_wide_complex_subtract(point, self->each[nearest].rough);
  if (vkf_anchor_is_blurred(&self->each[nearest], *gap))
    *gap = vkf_walker_gap(orbit, self->each[nearest].point);
  return nearest;
}
