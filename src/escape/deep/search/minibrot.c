/* Derivatives are real 2x2 matrices throughout, so folds and hybrids need no code of their own. */
#include "escape/deep/search/minibrot.h"

#include "escape/deep/general/critical.h"
#include "escape/deep/power/orbit.h"
#include "escape/scene/compile.h"

#include <gio/gio.h>

static const VkfPhase phase = {N_("Searching for a minibrot")};

enum { MAX_NEWTON_ROUNDS = 48, MAX_CANDIDATES = 24, SEEDS = 12, PATIENT_STEPS = 1 << 16, SPARE_BITS = 64 };

#define SEARCH_RADIUS 0.5 /* in view heights, as are the next two */
#define FARTHEST 1.5
#define LARGEST 0.04
#define NEW_HEIGHT 4.5 /* the new view's height, in sizes of the minibrot */

static const VkfWideMatrix identity = {.m = {.xx = 1, .yy = 1}};

typedef struct {
  const VkfScene *scene;
  const VkfProgram *program;
  VkfFlatness flatness; /* at the start */
  const VkfWatch *watch;
  VkfScene *found; /* the view of the best so far */
  guint period;
  gboolean is_small;
  guint gave_up_at;
} MinibrotSearch;

typedef struct {
  VkfFormulaStep step;
  VkfWideMatrix by_c;     /* dz/dc */
  VkfWideMatrix by_first; /* dz/dz_1 */
} Walk;

static void walk_init(Walk *self, const MinibrotSearch *search, const VkfPoint *c) {
  vkf_formula_step_init(&self->step, search->program, c, mpfr_get_prec(c->re));
  self->by_c = VKF_ZERO_BLOCK;
  self->by_first = identity;
}

static void walk_clear(Walk *self) {
  vkf_formula_step_clear(&self->step);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

/* FALSE if the orbit has stopped, or the search is cancelled. */
static gboolean walk_step(Walk *self, const VkfWatch *watch) {
  VkfFormulaStep *step = &self->step;
  vkf_formula_step_look(step);
  vkf_column_carry(&self->by_c, step->map, 1, &identity);
  if (step->steps > 0)
    vkf_column_carry(&self->by_first, step->map, 1, NULL);
  return vkf_formula_step_advance(step) && step->holds &&
         !(watch && g_cancellable_is_cancelled(watch->cancel));
}

static VkfWideMatrix inverse(VkfWideMatrix a) {
  gboolean singular = a.m.xx * a.m.yy == a.m.xy * a.m.yx;
  return vkf_wide_matrix(singular ? identity.m : vkf_matrix_invert(a.m),
                         singular ? -VKF_ZERO_EXPONENT : -a.e);
}

/* Newton's step toward the start, as the first column of a matrix. */
static VkfWideMatrix newton_step(const Walk *self) {
  const VkfFormulaStep *step = &self->step;
  VkfWideComplex gap = vkf_formula_step_gap(step, step->machine.values[step->program->usual_start]);
  return vkf_wide_matrix_multiply(
      inverse(self->by_c),
      vkf_wide_matrix((VkfMatrix){.xx = -gap.re, .xy = 0, .yx = -gap.im, .yy = 0}, gap.e));
}

static double log2_size(VkfWideMatrix a) {
  return vkf_wide_log2(vkf_wide_matrix_size(a));
}

/* Maps the whole set onto the minibrot whose period the walk has just completed. */
static VkfWideMatrix minibrot_shape(const Walk *self, VkfFlatness flatness) {
  double log2_lambda = (log2_size(self->by_first) + flatness.log2_factor) / (flatness.order - 1);
  VkfWideMatrix shape = inverse(self->by_c);
  double scale = exp2(ceil(log2_lambda) - log2_lambda);
  return vkf_wide_matrix_multiply(
      shape,
      vkf_wide_matrix((VkfMatrix){.xx = scale, .xy = 0, .yx = 0, .yy = scale}, -(int)ceil(log2_lambda)));
}

/* Refines `c` to a nucleus of exactly this period, close to the view. */
static gboolean find_nucleus(const MinibrotSearch *search, guint period, VkfPoint *c, VkfWideMatrix *shape) {
  const VkfScene *scene = search->scene;
  const VkfWatch *watch = search->watch;
  for (int round = 0; round < MAX_NEWTON_ROUNDS; round++) {
    g_auto(Walk) walk;
    walk_init(&walk, search, c);
    while (walk.step.steps < period)
      if (!walk_step(&walk, watch))
        return FALSE;
    /* An orbit that came back earlier belongs to a divisor of the period, and makes dz/dz_1 vanish. */
    if (log2_size(walk.by_first) + search->flatness.log2_factor < -8)
      return FALSE;
    *shape = minibrot_shape(&walk, search->flatness);
    double log2_least = vkf_wide_log2(vkf_wide_matrix_least(*shape));
    if (-log2_least > (VKF_MAX_ZOOM_POWER + 1) * log2(10))
      return FALSE;
    mpfr_prec_t bits = MAX(mpfr_get_prec(c->re), (mpfr_prec_t)-log2_least + SPARE_BITS);
    gboolean precise = bits < mpfr_get_prec(c->re) + SPARE_BITS / 4;
    mpfr_prec_round(c->re, bits, MPFR_RNDN);
    mpfr_prec_round(c->im, bits, MPFR_RNDN);

    VkfWideMatrix move = newton_step(&walk);
    vkf_add_wide(c->re, move.m.xx, move.e);
    vkf_add_wide(c->im, move.m.yx, move.e);
    VkfPlace place = vkf_view_locate(scene, c);
    if (hypot(place.u, place.v) > 2 * FARTHEST)
      return FALSE;
    if (precise && log2_size(move) < log2_least - 24)
      return hypot(place.u, place.v) <= FARTHEST;
    vkf_watch_report(watch, &phase, CLAMP(log2_size(move) / log2_least, 0, 1), NULL);
  }
  return FALSE;
}

/* Stretches the view so that a skewed minibrot looks whole. */
static void fit_view(VkfScene *scene, const VkfPoint *nucleus, VkfWideMatrix shape) {
  double size = vkf_view_stretch_like(scene, shape.m, VKF_MAX_STRETCH);
  vkf_view_set_zoom_power(scene, log10(4 / (NEW_HEIGHT * size)) - shape.e * log10(2));
  vkf_view_center_on(scene, nucleus);
}

static gboolean is_same_view(const VkfScene *a, const VkfScene *b, const VkfPoint *center_of_b) {
  VkfPlace place = vkf_view_locate(a, center_of_b);
  return fabs(vkf_view_log2_height(a) - vkf_view_log2_height(b)) < 0.5 && hypot(place.u, place.v) < 0.05;
}

static void try_period(MinibrotSearch *self, VkfPlace seed, guint period, VkfWideMatrix to_view) {
  const VkfScene *scene = self->scene;
  g_auto(VkfPoint) nucleus;
  vkf_view_point(scene, seed, vkf_view_bits(scene), &nucleus);
  VkfWideMatrix shape = identity;
  if (period == self->program->schedule->len || !find_nucleus(self, period, &nucleus, &shape))
    return;
  gboolean is_small =
      log2_size(vkf_wide_matrix_multiply(to_view, shape)) < vkf_view_log2_height(scene) + log2(LARGEST);
  g_autoptr(VkfScene) view = vkf_scene_copy(scene);
  fit_view(view, &nucleus, shape);
  if (is_small || (!self->found && !is_same_view(scene, view, &nucleus))) {
    vkf_scene_free(self->found);
    self->found = g_steal_pointer(&view);
    self->period = period;
    self->is_small = is_small;
  }
}

/* A candidate period is a step at which the view, carried along by the derivative, covers the start, after
 * whole rounds of a hybrid. */
static void search_from(MinibrotSearch *self, VkfPlace seed) {
  const double stalled_bits = 8;
  const VkfScene *scene = self->scene;
  VkfWideMatrix to_view = inverse(vkf_wide_matrix(vkf_view_shape(scene), 0));
  double log2_reach = vkf_view_log2_height(scene) + log2(SEARCH_RADIUS), log2_spread = 0;
  g_auto(VkfPoint) point;
  vkf_view_point(scene, seed, vkf_view_bits(scene), &point);
  g_auto(Walk) walk;
  walk_init(&walk, self, &point);
  for (int candidates = 0; candidates < MAX_CANDIDATES && !self->is_small;) {
    if (!walk_step(&walk, self->watch) || log2_size(walk.by_first) < -SPARE_BITS)
      return;
    /* Near a parabolic point the view hardly grows, and would not cover it in any number of steps. */
    if ((walk.step.steps & (walk.step.steps - 1)) == 0) {
      if (walk.step.steps == VKF_MAX_REFERENCE_STEPS ||
          (walk.step.steps > PATIENT_STEPS && log2_size(walk.by_c) < log2_spread + stalled_bits)) {
        self->gave_up_at = walk.step.steps;
        return;
      }
      log2_spread = log2_size(walk.by_c);
    }
    if (walk.step.position == 0 &&
        log2_size(vkf_wide_matrix_multiply(to_view, newton_step(&walk))) <= log2_reach) {
      candidates++;
      try_period(self, seed, walk.step.steps, to_view);
    }
  }
}

/* An order of 0 if the formula's form has no minibrots. */
static VkfFlatness flatness_of_start(const VkfScene *scene, const VkfProgram *program) {
  if (vkf_scene_is_julia(scene) || program->variables > 1 || program->repeat_from > 0 ||
      vkf_program_node(program, program->usual_start)->pace != VKF_PER_PICTURE)
    return (VkfFlatness){0, 0};
  /* A center on an axis or at 0 may be flat everywhere. */
  g_auto(VkfPoint) pixel;
  vkf_view_point(scene, (VkfPlace){0.013, 0.007}, 2 * (mpfr_prec_t)DBL_MANT_DIG, &pixel);
  g_auto(VkfFormulaStep) step;
  vkf_formula_step_init(&step, program, &pixel, 2 * (mpfr_prec_t)DBL_MANT_DIG);
  return vkf_flatness_at(&step, 0, step.values[program->usual_start]);
}

gboolean vkf_has_minibrots(const VkfScene *scene) {
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  return vkf_flatness_is_critical(flatness_of_start(scene, program));
}

gboolean vkf_zoom_to_minibrot(VkfScene *scene, guint *period, const VkfWatch *watch, GError **error) {
  if (scene->julia)
    return vkf_fail(error, VKF_ERROR_INPUT, _("A Julia set has no minibrots."));
  vkf_view_uncrop(scene);
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  MinibrotSearch search = {
      .scene = scene, .program = program, .flatness = flatness_of_start(scene, program), .watch = watch};
  if (!vkf_flatness_is_critical(search.flatness))
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("Minibrots can be found only in formulas that start at a fixed critical point, and "
                      "keep nothing but z from step to step."));
  /* The center first. It may be inside the set, so then a spiral of other points. */
  for (int i = 0; i < SEEDS && !search.found && !search.gave_up_at; i++) {
    double radius = SEARCH_RADIUS * sqrt((double)i / SEEDS), angle = i * 2.39996;
    search_from(&search, (VkfPlace){radius * cos(angle), radius * sin(angle)});
  }
  g_autoptr(VkfScene) found = search.found;
  if (!vkf_watch_report(watch, &phase, 1, error))
    return FALSE;
  if (found) {
    vkf_scene_take(scene, found, VKF_KEYS_VIEW);
    *period = search.period;
    return TRUE;
  }
  const char *advice = _("Center the view on some detail outside the set, and try again.");
  return search.gave_up_at ? vkf_fail(error, VKF_ERROR_FAILED,
                                      _("No minibrot was found here: the search gave up after %u steps. %s"),
                                      search.gave_up_at, advice)
                           : vkf_fail(error, VKF_ERROR_FAILED, _("No minibrot was found here. %s"), advice);
}
