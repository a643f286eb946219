#include "escape/deep/general/track-writer.h"

#include "escape/deep/general/expansion.h"

VKF_ASSERT_TEXELS(VkfParts, 1);
VKF_ASSERT_TEXEL(VkfRow, skip, 1);
VKF_ASSERT_TEXELS(VkfRow, 2);
VKF_ASSERT_TEXELS(VkfNearness, 1);
VKF_ASSERT_TEXEL(VkfExpansion, slope, 1);
VKF_ASSERT_TEXEL(VkfExpansion, higher, 2);

enum {
  NO_SKIP = 0,
  /* Beyond these, a plain step's floats will not do. */
  MOST_CANCELLED_BITS = 5,
  MOST_LOST_BITS = 7,
  LARGEST_PLAIN_EXPONENT = 40,
  LOG2_SMALLEST_PLAIN = -49,
};

/* A step that is taken exactly, and the steps after it, which one skip can take. */
typedef struct {
  VkfRunHead head;
  VkfFormulaSkip *entry, *rest; /* NULL: no steps. The run from the start has only a rest */
  guint32 skip;                 /* the longest stored so far */
  double log2_slope, order;     /* of the entry */
} TrackRun;

#define TEXELS(object) (sizeof(object) / VKF_TEXEL_BYTES)

static void clear_run(void *data) {
  TrackRun *run = data;
  g_free(run->entry);
  g_free(run->rest);
}

VkfParts vkf_parts_of_exact(mpc_srcptr value) {
  VkfWide re = vkf_wide_from_mpfr(mpc_realref(value)), im = vkf_wide_from_mpfr(mpc_imagref(value));
  return (VkfParts){(float)re.m, (float)im.m, re.e, im.e};
}

static void take_wide_steps_below(VkfRow *row, double log2_offset) {
  row->wide_below =
      MAX(row->wide_below, (float)fmin(vkf_two_to((int)CLAMP(2 * log2_offset, -1000, 1000)), FLT_MAX));
}

static void merge(void *data, void *first_run, const void *second_run) {
  VkfTrackWriter *self = data;
  TrackRun *first = first_run, second = *(const TrackRun *)second_run;
  if (second.rest)
    vkf_formula_skip_extend(self->rules, second.entry, second.rest);
  if (first->rest)
    vkf_formula_skip_extend(self->rules, first->rest, second.entry);
  else
    first->rest = g_steal_pointer(&second.entry);
  clear_run(&second);

  /* A long orbit, or one of many variables, does without its shortest skips. */
  guint shortest = MIN(vkf_formula_skip_texels(self->rules.program) + (first->head.start >> 15), 64);
  guint worthwhile = MAX(VKF_WORTHWHILE_SKIP, shortest);
  gboolean was_short = first->head.length < worthwhile;
  first->head.length += second.head.length;
  if (first->head.length < shortest)
    return;
  first->skip =
      vkf_formula_skip_store(self->rules, first->rest, first->head.length - 1, first->skip, &self->extras);
  self->skips++;
  if (!first->entry) {
    self->first_skip = first->skip;
    return;
  }
  VkfRow *row = vkf_texel_at(&self->rows, self->first_row + first->head.start * self->row_texels);
  row->skip = first->skip;
  double log2_reach = vkf_formula_skip_log2_reach(self->rules, first->rest);
  if (was_short && first->head.length >= worthwhile)
    take_wide_steps_below(row, fmin(log2_reach - first->log2_slope, log2_reach / first->order) - 0.5);
}

static gboolean make_room(VkfTrackWriter *self, GError **error) {
  if (self->rows.len >> (32 - VKF_BODY_BITS))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("this view needs reference orbits longer than the limit, which for this formula is %u "
                      "steps; use fewer iterations"),
                    self->steps);
  size_t extras = (size_t)(self->tree.runs->len + 1) * vkf_formula_skip_texels(self->rules.program) +
                  TEXELS(VkfExpansion) + 1;
  if (self->rows.room - self->rows.len >= self->row_texels && self->extras.room - self->extras.len >= extras)
    return TRUE;
  const char *purpose = _("the reference orbit; use fewer iterations");
  return vkf_array_reserve(&self->rows, self->row_texels, purpose, error) &&
         vkf_array_reserve(&self->extras, extras, purpose, error);
}

gboolean vkf_track_writer_init(VkfTrackWriter *self, VkfSkipRules rules, guint head_texels, GError **error) {
  *self =
      (VkfTrackWriter){rules,
                       {VKF_TEXEL_BYTES},
                       {VKF_TEXEL_BYTES},
                       (guint)TEXELS(VkfRow) + (guint)rules.program->variables + rules.program->most_stored,
                       .tree = {g_array_new(FALSE, FALSE, sizeof(TrackRun)), merge, self}};
  g_array_set_clear_func(self->tree.runs, clear_run);
  if (!vkf_array_reserve(&self->rows, head_texels, _("the reference orbit"), error) ||
      !make_room(self, error))
    return FALSE;
  vkf_array_add(&self->rows, NULL, head_texels);
  VkfSkipReach always = {FLT_MAX, FLT_MAX};
  vkf_array_add(&self->extras, &always, TEXELS(always));
  vkf_array_add(&self->extras, NULL, MAX(vkf_formula_skip_texels(rules.program), TEXELS(VkfExpansion)) - 1);
  return TRUE;
}

void vkf_track_writer_clear(VkfTrackWriter *self) {
  vkf_array_clear(&self->rows);
  vkf_array_clear(&self->extras);
  g_array_unref(self->tree.runs);
}

void vkf_track_writer_begin_track(VkfTrackWriter *self, const VkfFormulaStep *start) {
  self->first_row = self->rows.len;
  TrackRun run = {
      {.length = 1}, .rest = start ? vkf_formula_skip_of_start(self->rules, start) : NULL, NO_SKIP};
  if (start)
    vkf_skip_tree_push(&self->tree, &run.head);
}

/* Valid until there is room made. Its home is the reference's to fill in. */
static VkfRow *add_row(VkfTrackWriter *self, const VkfFormulaStep *step, VkfNearest nearest) {
  const VkfProgram *program = step->program;
  VkfRow *row = vkf_texel_at(&self->rows, vkf_array_add(&self->rows, NULL, self->row_texels));
  VkfWideComplex point = vkf_formula_step_variable(step, 0);
  double scale = vkf_two_to(MIN(point.e, 2 * LARGEST_PLAIN_EXPONENT));
  *row = (VkfRow){(float)(point.re * scale), (float)(point.im * scale), .place = 2 * step->position};
  for (int v = 0; v < program->variables; v++) {
    ((VkfParts *)(row + 1))[v] = vkf_parts_of_exact(vkf_machine_variable(&step->machine, v));
    if (vkf_formula_step_variable(step, v).e > LARGEST_PLAIN_EXPONENT)
      row->wide_below = FLT_MAX;
  }
  VkfNearness nearness = {
      {(float)nearest.gap.re, (float)nearest.gap.im}, nearest.gap.e, (guint32)nearest.index};
  if (nearest.is_blurred)
    row->near = vkf_array_add(&self->extras, &nearness, TEXELS(nearness));
  return row;
}

gboolean vkf_track_writer_add_step(VkfTrackWriter *self, const VkfFormulaStep *step, VkfNearest nearest,
                                   VkfFormulaStep *spare, GError **error) {
  if (!make_room(self, error))
    return FALSE;
  const VkfBody *body = step->body;
  VkfRow *row = add_row(self, step, nearest);
  VkfParts *stored = (VkfParts *)(row + 1) + step->program->variables;
  for (guint i = 0; i < body->stored->len; i++)
    stored[i] = vkf_parts_of(step->values[g_array_index(body->stored, int, i)]);

  gboolean is_never_plain = step->bounds.largest_exponent > LARGEST_PLAIN_EXPONENT || step->bounds.grazes_cut;
  take_wide_steps_below(row, is_never_plain ? INFINITY : LOG2_SMALLEST_PLAIN);
  if (step->bounds.lost_bits > MOST_LOST_BITS)
    take_wide_steps_below(row, (step->program->is_tame ? vkf_formula_step_variable(step, 0).e
                                                       : MAX(vkf_formula_step_variable(step, 0).e, -2)) -
                                   MOST_CANCELLED_BITS);
  if (step->cancelled_bits > MOST_CANCELLED_BITS) {
    double log2_cured = 0;
    VkfExpansion expansion = vkf_expand(step, spare, &log2_cured);
    row->expansion = vkf_array_add(&self->extras, &expansion, TEXELS(expansion));
    take_wide_steps_below(row, log2_cured);
  }

  TrackRun run = {{step->steps, 1},
                  vkf_formula_skip_of_step(self->rules, step),
                  NULL,
                  NO_SKIP,
                  vkf_wide_log2(step->slope),
                  MAX(body->degree, 2)};
  run.head.depth = vkf_formula_skip_log2_strain(self->rules, run.entry);
  vkf_skip_tree_push(&self->tree, &run.head);
  self->steps++;
  return TRUE;
}

gboolean vkf_track_writer_end_track(VkfTrackWriter *self, const VkfFormulaStep *step, VkfNearest nearest,
                                    GError **error) {
  if (!make_room(self, error))
    return FALSE;
  VkfRow *row = add_row(self, step, nearest);
  row->place++;
  /* A plain step can rebase only to home. */
  row->wide_below = row->wide_below > 0 || (nearest.index != 0 && nearest.gap.e < -2) ? FLT_MAX : -1;
  vkf_skip_tree_merge_all(&self->tree);
  g_array_set_size(self->tree.runs, 0);
  return TRUE;
}
