/* A skip takes its first step exactly, so one skip can carry a point through a whole period even when the dip
 * cannot be skipped. */
#include "deep/table.h"

#include "deep/series.h"
#include "deep/tree.h"

enum {
  /* The kernel fetches this many steps ahead. */
  PADDING_STEPS = 8,
  REPORT_EVERY = 1 << 16,
};

VKF_ASSERT_TEXELS(VkfReferencePoint, 1);
VKF_ASSERT_TEXEL(VkfReferenceNote, gap, 1);
VKF_ASSERT_TEXELS(VkfReferenceNote, 2);
VKF_ASSERT_TEXEL(VkfSkip, a, 1);
VKF_ASSERT_TEXEL(VkfSkip, b, 2);
VKF_ASSERT_TEXEL(VkfSkip, b2, 3);
VKF_ASSERT_TEXEL(VkfSkip, mirror, 4);
VKF_ASSERT_TEXELS(VkfSkip, 5);

/* The plain steps' floats must stay clear of underflow, even squared. */
#define LOG2_SMALLEST_PLAIN (-50.0)

/* After the exact first step gives d: z = a series(d) + b c. In c that is only linear, with a relative
 * error of c_strain |c|. */
typedef struct {
  VkfRunHead head;
  VkfWideMatrix a, b;
  VkfSeries series;
  VkfWide c_strain;
  VkfMeasure measure;
  VkfSeries entry; /* the first step, for when this run is joined to the one before */
  guint32 skip;    /* the longest stored so far */
} Run;

typedef struct {
  const VkfTableSpec *spec;
  VkfArray *texels;
  const char *purpose;
  guint32 blank_note, single_skip;
  guint shortest_stored, skips;
  double log2_reach; /* the most that strain times |d| may be */

  const VkfOrbit *orbit;
  VkfRule rule;
  guint32 first_point, stride;
  VkfTree tree;
} Builder;

static void *texel_at(const Builder *self, guint32 index) {
  return self->texels->data + (size_t)index * VKF_TEXEL_BYTES;
}

static guint32 append(Builder *self, const void *data, size_t size) {
  return vkf_array_add(self->texels, data, (guint)(size / VKF_TEXEL_BYTES));
}

static gboolean make_room(Builder *self, size_t points, GError **error) {
  /* Until the next call each run may get a skip and a note, and one point two notes. */
  size_t merges = self->tree.runs->len + 3;
  return vkf_array_reserve(self->texels,
                           points * self->stride +
                               merges * (sizeof(VkfSkip) + sizeof(VkfReferenceNote)) / VKF_TEXEL_BYTES,
                           self->purpose, error);
}

static VkfReferencePoint *packed_at(const Builder *self, guint step) {
  return texel_at(self, self->first_point + step * self->stride);
}

/* The step's own note. Valid until the next append. */
static VkfReferenceNote *note_at(Builder *self, guint step) {
  if (packed_at(self, step)->note == self->blank_note) {
    VkfReferenceNote blank = {.skip = self->single_skip};
    guint32 note = append(self, &blank, sizeof blank);
    packed_at(self, step)->note = note;
  }
  return texel_at(self, packed_at(self, step)->note);
}

static VkfWidePoint point_at(const Builder *self, guint step) {
  return VKF_ARRAY_AT(self->orbit->points, VkfWidePoint, step);
}

static int extra_exponent(VkfWide value) {
  return value.m != 0 ? MIN(value.e - VKF_TINY_EXPONENT, 0) : 0;
}

static VkfReferencePoint pack_point(VkfWidePoint point) {
  return (VkfReferencePoint){.re = (float)vkf_wide_at(point.re, extra_exponent(point.re)),
                             .im = (float)vkf_wide_at(point.im, extra_exponent(point.im))};
}

/* log2 of the offset that a step at a point of this size turns into 2^log2_result. */
static double log2_offset_giving(const Builder *self, VkfWide size, double log2_result) {
  int power = self->rule.power;
  return MIN(log2_result - (power - 1) * (vkf_wide_log2(size) + 1), log2_result / power);
}

static void take_wide_steps_below(Builder *self, guint step, double log2_offset) {
  VkfReferencePoint *packed = packed_at(self, step);
  packed->wide_below = MAX(packed->wide_below, (float)vkf_two_to((int)MAX(2 * log2_offset, -1000)));
}

static void write_point(Builder *self, guint step) {
  VkfWidePoint point = point_at(self, step), raised = {0};
  *packed_at(self, step) = pack_point(point);
  packed_at(self, step)->note = self->blank_note;
  if (step < self->orbit->raised.len) {
    raised = VKF_ARRAY_AT(self->orbit->raised, VkfWidePoint, step);
    packed_at(self, step)[1] = pack_point(raised);
  }
  double log2_floor = log2_offset_giving(self, vkf_wide_point_size(point), 2 * LOG2_SMALLEST_PLAIN);
  take_wide_steps_below(self, step, MAX(log2_floor, LOG2_SMALLEST_PLAIN));
  if (extra_exponent(point.re) || extra_exponent(point.im) || extra_exponent(raised.re) ||
      extra_exponent(raised.im)) {
    VkfReferenceNote *note = note_at(self, step);
    note->re_exponent = extra_exponent(point.re);
    note->im_exponent = extra_exponent(point.im);
    note->raised_re_exponent = extra_exponent(raised.re);
    note->raised_im_exponent = extra_exponent(raised.im);
  }
}

/* Keeps offsets, multiplied by `stretch`, well under `distance`. */
static VkfSeries add_barrier(const Builder *self, VkfSeries series, VkfWide distance, VkfWide stretch) {
  stretch.e += 2 + (int)self->log2_reach; /* the kernel's sizes are rough */
  return vkf_series_strained(series, vkf_wide_multiply(stretch, vkf_wide_reciprocal(distance)));
}

/* A step's series holds only for offsets that cross neither a fold nor the escape radius. */
static VkfSeries series_of_step(const Builder *self, guint step, const VkfOrbitGap *gap) {
  const VkfWide one = {1, 0};
  VkfWidePoint point = point_at(self, step);
  VkfSeries series = vkf_series_of_step(self->rule.power, point);
  unsigned folds = self->rule.folds;
  if (folds & VKF_FOLD_X)
    series = add_barrier(self, series, point.re, one);
  if (folds & VKF_FOLD_Y)
    series = add_barrier(self, series, point.im, one);
  if (folds & VKF_FOLDS_AFTER) {
    VkfWidePoint raised = VKF_ARRAY_AT(self->orbit->raised, VkfWidePoint, step);
    VkfWide stretch = vkf_wide_matrix_size(vkf_rule_derivative(self->rule, point));
    if (folds & VKF_FOLD_REAL)
      series = add_barrier(self, series, raised.re, stretch);
    if (folds & VKF_FOLD_IMAGINARY)
      series = add_barrier(self, series, raised.im, stretch);
  }
  double bailout = self->orbit->bailout;
  VkfWide room = gap ? vkf_wide(gap->gap.m / (2 * bailout), gap->gap.e)
                     : vkf_wide(bailout - vkf_wide_at(vkf_wide_point_size(point), 0), 0);
  return add_barrier(self, series, room.m > 0 ? room : vkf_wide(0, 0), one);
}

static Run single_step(const Builder *self) {
  return (Run){.head.length = 1,
               .a = {{1, 0, 0, 1}, 0},
               .b = vkf_wide_matrix(self->spec->shape, 0),
               .series = VKF_SERIES_NONE,
               .c_strain = vkf_wide(0, 0),
               .measure = vkf_measure_none(self->spec->measure),
               .skip = self->single_skip};
}

static double log2_max_offset(const Builder *self, const Run *run) {
  return self->log2_reach - vkf_series_log2_strain(&run->series);
}

static guint32 store_skip(Builder *self, const Run *run) {
  VkfMatrix a = run->a.m, b = run->b.m;
  float log2_max_d = (float)log2_max_offset(self, run);
  VkfSeries series = vkf_series_in_unit(run->series, -(int)log2_max_d);
  VkfSkip skip = {.reach = {log2_max_d, (float)(self->spec->log2_tolerance - vkf_wide_log2(run->c_strain)),
                            run->head.length, run->skip},
                  .b2 = {(float)series.b2.re, (float)series.b2.im},
                  .b3 = {(float)series.b3.re, (float)series.b3.im},
                  .a = {(float)a.xx, (float)a.yx},
                  .a_exponent = run->a.e,
                  .b_exponent = run->b.e,
                  .b = {(float)b.xx, (float)b.yx, (float)b.xy, (float)b.yy},
                  .mirror = vkf_matrix_reflects(a) ? -1 : 1,
                  .measure = (float)run->measure.value,
                  .fade = (float)run->measure.fade};
  self->skips++;
  return append(self, &skip, sizeof skip);
}

/* Extends `first` over `second`, whose exact first step becomes a series. */
static void merge(void *builder, void *first_run, const void *second_run) {
  Builder *self = builder;
  Run *first = first_run;
  const Run *second = second_run;
  VkfWidePoint joint = point_at(self, second->head.start);
  VkfWideMatrix derivative = vkf_rule_derivative(self->rule, joint);
  VkfSeries rest = vkf_series_then(second->entry, derivative, second->series);
  first->series = vkf_series_then(first->series, first->a, rest);
  VkfWide strain = {0.8 + 0.2 * rest.strain_cubed, rest.e}; /* about K */
  first->c_strain = vkf_wide_add(vkf_wide_add(first->c_strain, second->c_strain),
                                 vkf_wide_multiply(vkf_wide_matrix_size(first->b), strain));
  VkfWideMatrix onward = vkf_wide_matrix_multiply(second->a, derivative);
  first->a = vkf_wide_matrix_multiply(onward, first->a);
  first->b = vkf_wide_matrix_multiply_add(onward, first->b, second->b);

  VkfMeasureRule rule = self->spec->measure;
  if (rule.kind != VKF_MEASURE_NONE) {
    VkfMeasure visit = vkf_measure_visit(rule, joint);
    first->measure = vkf_measure_then(rule, vkf_measure_then(rule, first->measure, visit), second->measure);
  }

  guint worthwhile = MAX(VKF_WORTHWHILE_SKIP, self->shortest_stored);
  gboolean was_short = first->head.length < worthwhile;
  first->head.length += second->head.length;
  if (first->head.length < self->shortest_stored)
    return;
  first->skip = store_skip(self, first);
  note_at(self, first->head.start)->skip = first->skip;
  if (was_short && first->head.length >= worthwhile) {
    VkfWide size = vkf_wide_point_size(point_at(self, first->head.start));
    take_wide_steps_below(self, first->head.start,
                          log2_offset_giving(self, size, log2_max_offset(self, first)) - 0.5);
  }
}

static void merge_all(Builder *self) {
  vkf_tree_merge_all(&self->tree);
  g_array_set_size(self->tree.runs, 0);
}

static void write_end(Builder *self, guint last) {
  const VkfOrbit *orbit = self->orbit;
  if (last < vkf_orbit_steps(orbit) || orbit->end != VKF_ORBIT_REPEATS) {
    packed_at(self, last)->wide_below = -1;
    return;
  }
  VkfReferenceNote note = *note_at(self, orbit->repeats_from);
  note.same_as = self->first_point + orbit->repeats_from * self->stride;
  memcpy(packed_at(self, last), texel_at(self, note.same_as), (size_t)self->stride * VKF_TEXEL_BYTES);
  guint32 own_note = append(self, &note, sizeof note);
  packed_at(self, last)->note = own_note;
  packed_at(self, last)->wide_below = FLT_MAX;
}

static guint steps_used(const VkfOrbit *orbit, const VkfTableSpec *spec) {
  return orbit ? MIN(vkf_orbit_steps(orbit), spec->max_steps) : 0;
}

static gboolean add_orbit(Builder *self, const VkfOrbit *orbit, const VkfWatch *watch, GError **error) {
  guint last = steps_used(orbit, self->spec);
  self->orbit = orbit;
  self->first_point = self->texels->len;
  if (!make_room(self, last + PADDING_STEPS, error))
    return FALSE;
  vkf_array_add(self->texels, NULL, (last + PADDING_STEPS) * self->stride);
  gboolean loops = orbit->end == VKF_ORBIT_REPEATS && last == vkf_orbit_steps(orbit);
  guint next_gap = 0;
  Run run = single_step(self);
  for (guint step = 0; step <= last; step++) {
    if (step % REPORT_EVERY == 0 && !vkf_watch_report(watch, &vkf_phase_reference, 1, error))
      return FALSE;
    if (!make_room(self, 0, error))
      return FALSE;
    write_point(self, step);
    const VkfOrbitGap *gap = NULL;
    if (next_gap < orbit->gaps.len && VKF_ARRAY_AT(orbit->gaps, VkfOrbitGap, next_gap).step == step) {
      gap = &VKF_ARRAY_AT(orbit->gaps, VkfOrbitGap, next_gap++);
      /* Halved or doubled as needed to keep the exponent from 0, which means no gap. */
      int exponent = gap->gap.e ? gap->gap.e : 1;
      note_at(self, step)->gap = (float)vkf_wide_at(gap->gap, exponent);
      note_at(self, step)->gap_exponent = exponent;
    }
    if (step == last || (loops && step == orbit->repeats_from))
      merge_all(self);
    if (step < last) {
      run.head.start = step;
      run.entry = series_of_step(self, step, gap);
      run.head.depth = vkf_series_log2_strain(&run.entry);
      vkf_tree_push(&self->tree, &run.head);
    }
  }
  write_end(self, last);
  return TRUE;
}

VkfTableSpec vkf_table_spec(const VkfScene *scene, VkfSize size) {
  /* An error of this share of a point's offset moves it by under 1/200 pixel. Usual sizes share a table. */
  guint side_bits = MAX(g_bit_storage((gulong)MAX(size.width, size.height) - 1), 12);
  return (VkfTableSpec){.shape = vkf_view_shape(scene),
                        .measure = vkf_measure_rule(scene),
                        .max_steps = (guint)scene->iterations,
                        .log2_tolerance = -7.0 - side_bits};
}

gboolean vkf_table_specs_equal(const VkfTableSpec *a, const VkfTableSpec *b) {
  // A false mismatch, as between 0 and -0, only costs a rebuild.
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
  return memcmp(a, b, sizeof *a) == 0;
}

gboolean vkf_table_build(VkfTable *table, const VkfOrbit *center, const VkfOrbit *critical,
                         const VkfTableSpec *spec, const VkfWatch *watch, GError **error) {
  g_auto(VkfArray) texels = {VKF_TEXEL_BYTES};
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
  guint steps = steps_used(center, spec) + steps_used(critical, spec);
  Builder self = {.spec = spec,
                  .texels = &texels,
                  .purpose = _("the table of skips; use fewer iterations"),
                  .tree = {runs, merge, &self},
                  .rule = center->stepper.rule,
                  .stride = center->stepper.rule.folds & VKF_FOLDS_AFTER ? 2 : 1,
                  .shortest_stored = CLAMP(steps >> 16, 6, 64),
                  /* Stripes and traps take skipped points for the reference's, so they must stay closer. */
                  .log2_reach = spec->measure.kind ? -11 : spec->log2_tolerance / 3};
  if (!make_room(&self, 0, error))
    return FALSE;
  Run single = single_step(&self);
  self.single_skip = store_skip(&self, &single);
  VkfReferenceNote blank = {.skip = self.single_skip};
  self.blank_note = append(&self, &blank, sizeof blank);

  guint32 first_point = texels.len;
  if (!add_orbit(&self, center, watch, error) || (critical && !add_orbit(&self, critical, watch, error)))
    return FALSE;
  *table = (VkfTable){.texels = vkf_array_to_bytes(&texels),
                      .first_point = first_point,
                      .critical_point = self.first_point,
                      .steps = steps,
                      .skips = self.skips};
  return TRUE;
}
