#include "lowpoly/fit.h"

#include "base/memory.h"
#include "base/number.h"
#include "lowpoly/scatter.h"
#include "lowpoly/trial-mesh.h"

/* Of the number of points, between two passes that move them all. */
#define GROWTH 1.3
/* The share of the points that the first round of exchanges takes elsewhere. */
#define EXCHANGED 0.2
/* Divided by the root of the number of points. Many points win more from the first pass than few do. */
#define ROUNDS_BUDGET 480
/* Of the distance between points: how far a climb's first try may go; and of each try, how far the next. */
#define FIRST_REACH 0.35
#define NEXT_REACH 0.8

enum { TRIES = 8, MOST_ROUNDS = 16, MOST_SPLITTING_PASSES = 4, REPORT_EVERY = 256 };

typedef struct {
  VkfVertex point;
  double gain;
} Offer;

typedef struct {
  VkfTrialMesh *trial;
  VkfSize size;
  guint64 random;
  VkfTrialTriangle *triangles;
  double *gains; /* of the points that were moved last */
  guint gain_count;
  const VkfWatch *watch;
  guint64 steps;
  double expected_steps;
} Search;

static guint count_of(const Search *self) {
  return vkf_trial_mesh_points(self->trial).count;
}

/* From -1 to 1, by Knuth's congruence: GRand is too slow here. */
static double next_random(Search *self) {
  self->random = self->random * 6364136223846793005U + 1442695040888963407U;
  return (gint32)(self->random >> 32) / -(double)G_MININT32;
}

static gboolean step(Search *self, GError **error) {
  return ++self->steps % REPORT_EVERY != 0 ||
         vkf_watch_report(self->watch, &vkf_phase_points, MIN((double)self->steps / self->expected_steps, 1),
                          error);
}

/* Tries places ever closer to the best one so far. */
static Offer climb(Search *self, VkfVertex start, double spacing) {
  const double next_corner = 1.49;
  Offer best = {start, vkf_trial_mesh_gain(self->trial, start)};
  double reach = FIRST_REACH * spacing;
  for (int i = 0; i < TRIES; i++) {
    int x = (int)(best.point.x + MAX(reach, next_corner) * next_random(self) + 0.5);
    int y = (int)(best.point.y + MAX(reach, next_corner) * next_random(self) + 0.5);
    reach *= NEXT_REACH;
    VkfVertex point = {CLAMP(x, 0, self->size.width), CLAMP(y, 0, self->size.height)};
    if (point.x == best.point.x && point.y == best.point.y)
      continue;
    double gain = vkf_trial_mesh_gain(self->trial, point);
    best = gain > best.gain ? (Offer){point, gain} : best;
  }
  return best;
}

static void split(Search *self, const VkfVertex p[3]) {
  int width = MAX(p[0].x, MAX(p[1].x, p[2].x)) - MIN(p[0].x, MIN(p[1].x, p[2].x));
  int height = MAX(p[0].y, MAX(p[1].y, p[2].y)) - MIN(p[0].y, MIN(p[1].y, p[2].y));
  VkfVertex center = {(p[0].x + p[1].x + p[2].x + 1) / 3, (p[0].y + p[1].y + p[2].y + 1) / 3};
  Offer best = climb(self, center, (width + height) / 2.0);
  if (best.gain != VKF_NO_GAIN)
    vkf_trial_mesh_add(self->trial, best.point);
}

static int worst_first(const void *first, const void *second) {
  const VkfTrialTriangle *a = first, *b = second;
  if (a->error != b->error)
    return a->error < b->error ? 1 : -1;
  return (a->number > b->number) - (a->number < b->number);
}

/* Adds points to the triangles with the most error. Their gain would be a poor guide: a new point spoils the
 * sides that follow a contour, until its neighbors have moved. */
static gboolean grow(Search *self, guint target, GError **error) {
  for (int pass = 0; pass < MOST_SPLITTING_PASSES && count_of(self) < target; pass++) {
    guint count = vkf_trial_mesh_triangles(self->trial, self->triangles);
    qsort(self->triangles, count, sizeof *self->triangles, worst_first);
    for (guint i = 0; i < count && count_of(self) < target; i++) {
      if (!vkf_trial_mesh_enter(self->trial, &self->triangles[i]))
        continue;
      split(self, self->triangles[i].corners);
      if (!step(self, error))
        return FALSE;
    }
  }
  return TRUE;
}

/* Takes out each point, and puts it back where it gains most, if that is more than `price`. */
static gboolean move(Search *self, double price, GError **error) {
  self->gain_count = 0;
  for (guint i = count_of(self) - 1; i >= VKF_TRIAL_CORNERS; i--) {
    VkfVertex point = vkf_trial_mesh_points(self->trial).at[i];
    double spacing = vkf_trial_mesh_spacing(self->trial, i);
    if (!vkf_trial_mesh_remove(self->trial, i))
      continue;
    Offer best = climb(self, point, spacing);
    self->gains[self->gain_count++] = best.gain;
    if (best.gain > price)
      vkf_trial_mesh_add(self->trial, best.point);
    if (!step(self, error))
      return FALSE;
  }
  return TRUE;
}

/* Takes about this share of the points from where they gain least to where the error is largest. */
static gboolean exchange(Search *self, guint count, double share, GError **error) {
  qsort(self->gains, self->gain_count, sizeof *self->gains, vkf_compare_doubles);
  double price = self->gain_count > 0 ? self->gains[(guint)(share * self->gain_count)] : VKF_NO_GAIN;
  return move(self, price, error) && grow(self, count, error) && move(self, VKF_NO_GAIN, error);
}

static gboolean search(Search *self, guint count, GError **error) {
  int rounds = (int)CLAMP(ROUNDS_BUDGET / sqrt(count), 1, MOST_ROUNDS);
  self->expected_steps = count * (1 + GROWTH / (GROWTH - 1) + rounds * (2 + EXCHANGED / 2));
  for (int left = (int)(log((double)count / VKF_TRIAL_CORNERS) / log(GROWTH)); left >= 0; left--)
    if (!grow(self, (guint)(count / pow(GROWTH, left)), error) || !move(self, VKF_NO_GAIN, error))
      return FALSE;
  for (int left = rounds; left > 0; left--)
    if (!exchange(self, count, EXCHANGED * left / rounds, error))
      return FALSE;
  return grow(self, count, error);
}

/* When nearly every corner is taken, random tries miss the last free ones. */
static gboolean add_free_corners(VkfArray *points, VkfSize size, guint count, GError **error) {
  size_t stride = (size_t)size.width + 1;
  g_autofree guint8 *taken = VKF_ALLOCATE(guint8, stride * ((size_t)size.height + 1), _("the points"), error);
  for (guint i = 0; taken && i < points->len; i++) {
    VkfVertex point = VKF_ARRAY_AT(*points, VkfVertex, i);
    taken[(size_t)point.y * stride + (size_t)point.x] = TRUE;
  }
  for (size_t at = 0; taken && points->len < count; at++)
    if (!taken[at])
      vkf_array_add(points, &(VkfVertex){(int)(at % stride), (int)(at / stride)}, 1);
  return taken != NULL;
}

gboolean vkf_fit(VkfArray *points, const VkfMasses *masses, guint count, double evenness, guint32 seed,
                 const VkfWatch *watch, GError **error) {
  const char *purpose = _("the points");
  VkfSize size = masses->size;
  count = (guint)MIN(count, (size.width + 1.0) * (size.height + 1.0));
  g_autoptr(VkfTrialMesh) trial = vkf_trial_mesh_new(
      masses, count, evenness * evenness * count / ((double)size.width * size.height), error);
  g_autofree VkfTrialTriangle *triangles =
      trial ? VKF_ALLOCATE(VkfTrialTriangle, 2 * (size_t)count, purpose, error) : NULL;
  g_autofree double *gains = triangles ? VKF_ALLOCATE(double, count, purpose, error) : NULL;
  if (!gains || !vkf_array_reserve(points, count, purpose, error) ||
      !search(&(Search){.trial = trial,
                        .size = size,
                        .random = seed,
                        .triangles = triangles,
                        .gains = gains,
                        .watch = watch},
              count, error))
    return FALSE;
  vkf_array_add(points, vkf_trial_mesh_points(trial).at, vkf_trial_mesh_points(trial).count);
  return points->len == count || add_free_corners(points, size, count, error);
}
