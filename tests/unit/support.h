/* What the unit tests share. */
#pragma once

#include "../support/scenes.h"
#include "escape/render/renderer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <math.h>

#define assert_near(actual, expected, tolerance)                                                             \
  do {                                                                                                       \
    double actual_ = (actual), expected_ = (expected);                                                       \
    if (!(fabs(actual_ - expected_) <= (tolerance)))                                                         \
      fail_msg("%s is %.17g, not %.17g", #actual, actual_, expected_);                                       \
  } while (0)

#define assert_ok(error)                                                                                     \
  do {                                                                                                       \
    if (error)                                                                                               \
      fail_msg("%s", (error)->message);                                                                      \
  } while (0)

/* Asserts that `*error` is bad input whose message has `words`, and clears it. */
void assert_refused(GError **error, const char *words);

VkfScene *scene_from(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One of tests/data/scenes, with further settings. */
VkfScene *known_scene(const char *name, const char *settings);

gboolean is_colored(const VkfScene *scene, const char *coloring);

/* The state of a test group: a renderer with fp64, and one without. */
typedef struct {
  VkfRenderer *any, *no_fp64;
} Renderers;

int open_renderers(void **state);
int close_renderers(void **state);

/* The job's pixels; its sink is ignored. */
void *render(VkfRenderer *renderer, VkfRenderJob job);
VkfScene *resolved(VkfRenderer *renderer, const VkfScene *scene, VkfSize size);

/* Zooms in by steps, each time onto a random pixel that outlasts its neighbors: those lie near the set. */
void dive(VkfRenderer *renderer, GRand *random, VkfScene *scene, double power);

/* An orbit by the letter of the documented rules, in MPFR. Shares no arithmetic with the engine. */
typedef struct {
  guint32 count;
  double log_radius; /* ln |z| at the escape */
  double measure;    /* of the colorings that do not count */
} Truth;

/* (x, y) is in pixels from the top left corner. */
Truth true_orbit(const VkfScene *scene, VkfSize size, double x, double y);

double true_trap_distance(const VkfScene *scene, double _Complex z);

/* The average or the trap's distance of the scene's coloring, after one more point of the orbit. */
double true_visit(const VkfScene *scene, double measure, double _Complex z, double _Complex c);

/* The point of the plane there, at the precision that the two have. */
void true_point(const VkfScene *scene, VkfSize size, double x, double y, mpfr_ptr re, mpfr_ptr im);

typedef struct {
  guint stable, wrong;
} Score;

/* Compares about `samples` pixels of rendered counts with true_orbit, and prints those that are wrong. */
Score score_counts(const VkfScene *scene, VkfSize size, const guint32 *counts, int samples);

/* The same against any way of counting. */
typedef guint32 (*Counter)(const VkfScene *scene, VkfSize size, double x, double y, const void *data);
Score score_counts_by(const VkfScene *scene, VkfSize size, const guint32 *counts, int samples,
                      Counter counter, const void *data);

/* VKF_TEST_SEED and VKF_TEST_CASES let the property tests search further than the suite has time for. */
GRand *test_random(void);
int test_cases(int usual);
