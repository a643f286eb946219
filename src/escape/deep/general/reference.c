#include "escape/deep/general/reference.h"

#include "escape/deep/general/expansion.h"
#include "escape/deep/general/track-writer.h"
#include "escape/scene/compile.h"

VKF_ASSERT_TEXELS(VkfChartHead, 1);

enum {
  /* Points arrive this much closer to an anchor than the view is large, or than any track comes. */
  PIXEL_BITS = 16,
  MOST_REBUILDS = 2,
  REPORT_EVERY = 256,
};

/* The track from one anchor at one position. */
typedef struct {
  guint32 row;
  int builds;
  double log2_arrival, log2_built_for; /* how close points may come to the anchor */
} Landing;

typedef struct {
  const VkfProgram *program;
  const VkfTableSpec *spec;
  const VkfWatch *watch;
  VkfChart *chart;
  VkfWalker *walker, *spare;
  VkfAnchors *anchors;
  VkfRows *rows;
  Landing *landings;
  VkfWideMatrix view; /* from a place to an offset in the plane */
  mpfr_prec_t most_bits;
  int settled_exponent;
} Builder;

/* How the points that follow a track spread out along it. */
typedef struct {
  VkfWideMatrix column[VKF_MAX_VARIABLES];
  VkfWideMatrix arrival; /* what the first step adds */
  VkfWide least, most;
  double log2_leasts[2];
  VkfGain gain;
  gboolean takes_arrivals, has_stopped;
} Spread;

int vkf_interior_exponent(const VkfScene *scene, const VkfProgram *program) {
  if (program->has_stairs)
    return VKF_ZERO_EXPONENT;
  /* Near a parabolic point the derivative of a point that escapes falls no faster than 1/n^2. Each pass by a
   * critical point that a view can be centered on is at least twice as deep as the last. */
  double slow = 10 + 2 * log2(scene->iterations),
         passes = 2 + log2(fmax(-vkf_view_log2_height(scene) / VKF_GAIN_FALL, 1));
  /* A test for convergence must have had its say. */
  const double converged = 90;
  return (int)-(fmax(slow, VKF_GAIN_FALL * passes) + (program->has_own_test ? converged : 0));
}

static Landing *landing_at(const Builder *self, guint position, int anchor) {
  return &self->landings[position * VKF_MAX_ANCHORS + (guint)anchor];
}

static void size_up(Spread *self, int variables) {
  self->most = vkf_blocks_size(self->column, variables);
  self->least = vkf_wide_matrix_least(self->column[0]);
  for (int v = 1; v < variables; v++)
    self->least = vkf_wide_max(self->least, vkf_wide_matrix_least(self->column[v]));
}

/* Rounding only has to be small beside the spread, so the precision follows that. */
static void look(const Builder *self, Spread *spread) {
  const mpfr_prec_t least_guard_bits = 56;
  VkfWalker *walker = self->walker;
  int variables = self->program->variables;
  VkfWideMatrix before[VKF_MAX_VARIABLES];
  for (int v = 0; v < variables; v++)
    before[v] = spread->column[v];
  for (gboolean enough = FALSE; !enough;) {
    vkf_walker_look(walker);
    for (int v = 0; v < variables; v++)
      spread->column[v] = before[v];
    vkf_column_carry(spread->column, walker->map, variables, &self->view);
    if (walker->steps == 0)
      spread->column[0] =
          vkf_wide_matrix_multiply_add(spread->arrival, VKF_IDENTITY_BLOCK, spread->column[0]);
    size_up(spread, variables);
    int log2_share = spread->least.e - MAX(walker->step.next.noise.e, 0);
    mpfr_prec_t bits = MIN(vkf_orbit_bits(log2_share), self->most_bits);
    enough = bits <= walker->machine.bits || log2_share > least_guard_bits - walker->machine.bits;
    vkf_machine_set_bits(&walker->machine, bits);
  }
}

static VkfNearest find_nearest(const Builder *self) {
  VkfNearest nearest;
  nearest.index = vkf_anchors_nearest(self->anchors, self->walker, &nearest.gap);
  nearest.is_blurred = vkf_anchor_is_blurred(&self->anchors->each[nearest.index], nearest.gap);
  return nearest;
}

/* A track ends where its points have spread over an anchor, as they do at a minibrot's period, or over all.
 */
static gboolean ends(const Builder *self, const Spread *spread, VkfNearest nearest) {
  const VkfWalker *walker = self->walker;
  VkfWide distance = vkf_wide_complex_size(nearest.gap);
  gboolean is_critical = self->program->is_autonomous && self->anchors->each[nearest.index].order > 1;
  if (spread->most.m == 0 && walker->steps == 0)
    return FALSE;
  if (is_critical && (spread->takes_arrivals || distance.e < spread->most.e + 6)) {
    Landing *landing = landing_at(self, walker->position, nearest.index);
    landing->log2_arrival = fmin(landing->log2_arrival, MAX(distance.e, spread->least.e));
  }
  return spread->has_stopped || walker->steps >= self->spec->max_steps ||
         spread->gain.least < self->settled_exponent ||
         (is_critical && !vkf_wide_exceeds(distance, spread->least)) ||
         spread->least.e > MAX(vkf_walker_variable(walker, 0).e, 0) + 1;
}

static gboolean follow(const Builder *self, Spread *spread, GError **error) {
  const int reach_bits = 6;
  VkfWalker *walker = self->walker;
  int variables = self->program->variables;
  vkf_gain_init(&spread->gain, variables);
  size_up(spread, variables);
  VkfNearest nearest = find_nearest(self);
  for (; !ends(self, spread, nearest); nearest = find_nearest(self)) {
    if (walker->steps % REPORT_EVERY == 0 &&
        !vkf_watch_report(self->watch, &vkf_phase_reference, (double)walker->steps / self->spec->max_steps,
                          error))
      return FALSE;
    VkfWide most = spread->most;
    look(self, spread);
    if (vkf_anchors_discover(self->anchors, walker))
      nearest = find_nearest(self);
    if (!vkf_rows_add_step(self->rows, walker, nearest, self->spare, error))
      return FALSE;
    /* While the view lies across the edge of the test, some of it goes on. */
    const VkfLimit *barrier = &walker->step.barrier;
    gboolean all_alike = MAX(barrier->of_state.e + most.e, barrier->of_pixel.e + self->view.e) < -reach_bits;
    vkf_gain_carry(&spread->gain, walker->map, variables);
    spread->has_stopped = !walker->holds && all_alike;
    spread->has_stopped |= !vkf_walker_advance(walker);
    vkf_note_spread(spread->log2_leasts, walker->steps, spread->least.e);
  }
  self->chart->longest = MAX(self->chart->longest, walker->steps);
  if (walker->steps >= self->spec->max_steps)
    self->chart->hopeless = MIN(
        self->chart->hopeless,
        vkf_worthwhile_steps(spread->log2_leasts, 4 * walker->machine.bits * (1 + self->program->cost / 16)));
  return vkf_rows_end_track(self->rows, walker, nearest, error);
}

static gboolean follow_pixel(const Builder *self, GError **error) {
  const VkfProgram *program = self->program;
  Spread spread = {.arrival = VKF_ZERO_BLOCK};
  vkf_column_of_start(spread.column, program, self->walker->values);
  for (int v = 0; v < program->variables; v++)
    spread.column[v] = vkf_wide_matrix_multiply(spread.column[v], self->view);
  vkf_rows_begin_track(self->rows, self->walker);
  spread.takes_arrivals =
      self->anchors->home_is_start && vkf_blocks_size(spread.column, program->variables).m == 0 &&
      vkf_walker_gap(self->walker, self->anchors->each[0].point).e < -self->walker->machine.bits / 2;
  if (spread.takes_arrivals)
    *landing_at(self, 0, 0) = (Landing){self->rows->first_row, MOST_REBUILDS + 1};
  return follow(self, &spread, error);
}

static gboolean follow_anchor(const Builder *self, guint position, int index, GError **error) {
  const double far_bits = 400;
  const VkfAnchor *anchor = &self->anchors->each[index];
  Landing *landing = landing_at(self, position, index);
  double log2_arrival = fmax(landing->log2_arrival, self->view.e - PIXEL_BITS) - PIXEL_BITS;
  double log2_size = index == VKF_FAR_ANCHOR ? fmin(self->view.e, -far_bits)
                                             : fmax(anchor->order * log2_arrival, (double)-self->most_bits);
  Spread spread = {.arrival = {VKF_IDENTITY_BLOCK.m, (int)log2_size}, .takes_arrivals = TRUE};
  for (int v = 0; v < self->program->variables; v++)
    spread.column[v] = VKF_ZERO_BLOCK;
  vkf_walker_place(self->walker, position, anchor->point);
  vkf_rows_begin_track(self->rows, NULL);
  *landing =
      (Landing){self->rows->first_row, landing->builds + 1, landing->log2_arrival, landing->log2_arrival};
  return follow(self, &spread, error);
}

/* A track can show that points come closer to another anchor than that one's track was made for. */
static gboolean follow_anchors(const Builder *self, GError **error) {
  for (gboolean changed = TRUE; changed;) {
    changed = FALSE;
    for (guint position = 0; position < self->program->schedule->len; position++)
      for (int j = 0; j < VKF_MAX_ANCHORS; j++) {
        const Landing *landing = landing_at(self, position, j);
        gboolean is_stale = landing->builds <= MOST_REBUILDS &&
                            landing->log2_arrival < landing->log2_built_for - PIXEL_BITS / 2.0 &&
                            landing->log2_built_for > self->view.e;
        if (!self->anchors->each[j].is_there || (landing->builds > 0 && !is_stale))
          continue;
        changed = TRUE;
        if (!follow_anchor(self, position, j, error))
          return FALSE;
      }
  }
  return TRUE;
}

static guint head_texels(const VkfProgram *program) {
  return 1 + VKF_MAX_ANCHORS + (guint)program->variables + 1 + program->stored_at_start->len +
         program->schedule->len * VKF_MAX_ANCHORS;
}

static void write_head(const Builder *self) {
  const VkfProgram *program = self->program;
  const VkfParts nowhere = {VKF_NO_ANCHOR, 0};
  VkfRows *rows = self->rows;
  VkfChartHead *head = vkf_texel_at(&rows->rows, 0);
  *head = (VkfChartHead){rows->rows.len, head_texels(program), rows->first_skip};
  VkfParts *next = (VkfParts *)(head + 1), home = vkf_parts_of(self->anchors->each[0].rough);
  for (int j = 0; j < VKF_MAX_ANCHORS; j++)
    *next++ = self->anchors->each[j].is_there ? vkf_parts_of(self->anchors->each[j].rough)
              : j == VKF_FAR_ANCHOR           ? home
                                              : nowhere;
  for (int v = 0; v < program->variables; v++)
    *next++ = v == 0 ? home : vkf_parts_of(self->walker->values[program->start[v]]);
  *next++ = vkf_parts_of(self->walker->values[program->pixel]);
  for (guint i = 0; i < program->stored_at_start->len; i++)
    *next++ = vkf_parts_of(self->walker->values[g_array_index(program->stored_at_start, int, i)]);
  for (guint i = 0; i < program->schedule->len * VKF_MAX_ANCHORS; i++)
    memcpy(next++, &self->landings[i].row, sizeof(guint32));

  /* Floats blur an offset from a home other than 0. */
  head->home_wide_below = (float)vkf_two_to(2 * MAX(self->anchors->each[0].rough.e - 5, -500));
  for (guint position = 0; position < program->schedule->len; position++)
    head->home_wide_below =
        MAX(head->home_wide_below,
            ((VkfRow *)vkf_texel_at(&rows->rows, landing_at(self, position, 0)->row))->wide_below);
  for (guint32 at = head->first_row; at < rows->rows.len; at += rows->row_texels) {
    VkfRow *row = vkf_texel_at(&rows->rows, at);
    row->home = landing_at(self, row->place / 2, 0)->row << VKF_BODY_BITS |
                g_array_index(program->schedule, guint8, row->place / 2);
  }
}

gboolean vkf_chart_build(VkfChart *self, const VkfScene *scene, VkfPlace place, int closer_bits,
                         const VkfTableSpec *spec, const VkfWatch *watch, GError **error) {
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  VkfWideMatrix view = vkf_wide_matrix(spec->shape, (int)floor(vkf_view_log2_height(scene)) - closer_bits);
  mpfr_prec_t bits = vkf_orbit_bits(vkf_wide_matrix_least(view).e), most_bits = 4 * bits + 512;
  g_auto(VkfPoint) pixel;
  vkf_view_point(scene, place, most_bits, &pixel);
  g_auto(VkfWalker) walker;
  g_auto(VkfWalker) spare;
  vkf_walker_init(&walker, program, &pixel, bits);
  vkf_walker_init(&spare, program, &pixel, bits);
  g_auto(VkfAnchors) anchors;
  vkf_anchors_init(&anchors, &spare, bits);
  g_autofree Landing *landings = g_new0(Landing, (size_t)program->schedule->len * VKF_MAX_ANCHORS);
  g_auto(VkfRows) rows;
  *self = (VkfChart){.hopeless = VKF_MAX_ITERATIONS};
  Builder builder = {program,  spec,  watch,    self, &walker,   &spare,
                     &anchors, &rows, landings, view, most_bits, vkf_interior_exponent(scene, program) - 64};
  if (!vkf_rows_init(&rows, (VkfHopRules){program, spec}, head_texels(program), error) ||
      !follow_pixel(&builder, error) || !follow_anchors(&builder, error))
    return FALSE;
  write_head(&builder);
  if (!vkf_array_reserve(&rows.rows, rows.extras.len, _("the table of skips; use fewer iterations"), error))
    return FALSE;
  vkf_array_add(&rows.rows, rows.extras.data, rows.extras.len);
  self->texels = vkf_array_to_bytes(&rows.rows);
  self->steps = rows.steps;
  self->skips = rows.skips;
  self->hopeless = (guint)MIN(self->hopeless, MAX((guint64)self->longest << 12, 1 << 20));
  return TRUE;
}
