#include "escape/render/limit.h"

#include "escape/render/scout.h"

#include <math.h>

enum { LEAST_LIMIT = 1024, NEGLIGIBLE = VKF_PROBE_SAMPLES / 1000 };

static guint count_between(const VkfSample *samples, guint64 above, guint64 most) {
  guint count = 0;
  for (int i = 0; i < VKF_PROBE_SAMPLES; i++)
    count += samples[i].count > above && samples[i].count <= most;
  return count;
}

static guint count_undecided(const VkfSample *samples) {
  guint count = 0;
  for (int i = 0; i < VKF_PROBE_SAMPLES; i++)
    count += samples[i].count == 0 && samples[i].fraction == 0;
  return count;
}

/* The lowest limit from which no doubling, up to `probed`, lets more than a negligible number escape. */
static guint64 settled_limit(const VkfSample *samples, guint64 probed) {
  guint64 limit = LEAST_LIMIT;
  for (guint64 half = LEAST_LIMIT; half < probed; half *= 2) {
    guint escapes = count_between(samples, half, 2 * half);
    if (escapes > NEGLIGIBLE / 2 || (escapes > 0 && count_between(samples, 0, half) == 0))
      limit = 2 * half;
  }
  return limit;
}

/* The less of the view is at stake, the less work the whole search is worth. */
static double worthwhile_work(guint undecided) {
  return VKF_PROBE_WORK * CLAMP(10.0 * undecided / VKF_PROBE_SAMPLES, 1.0 / 6, 1);
}

gboolean vkf_find_limit(VkfProbe *self, VkfScene *scene, VkfProbeRun *run, VkfProbeFunc probe, void *data,
                        GError **error) {
  guint64 lingering = scene->julia ? vkf_scout_lingering(scene) : 0;
  double spent = 0, last_cost = INFINITY;
  for (guint64 probed = 8 * (guint64)LEAST_LIMIT, affordable = 0;;) {
    scene->iterations = (int)MIN(probed, VKF_MAX_ITERATIONS);
    double allowed = run->work_left;
    if (!probe(scene, run, data, error))
      return FALSE;
    double cost = allowed - run->work_left, next_cost = cost * CLAMP(cost / last_cost, 1, 4);
    spent += cost;
    last_cost = cost;
    guint64 hopeless = MAX(run->hopeless_limit, 2 * lingering), limit = settled_limit(run->samples, probed);
    guint undecided = count_undecided(run->samples);
    gboolean none_escaped = count_between(run->samples, 0, probed) == 0;
    gboolean is_mostly_known = undecided <= VKF_PROBE_SAMPLES / 10;
    /* The more is undecided, the longer a lull in the escapes must last to be believed. */
    guint64 lull = is_mostly_known ? 2 : 8;
    gboolean settled =
        undecided <= NEGLIGIBLE / 2 || (!none_escaped && limit * lull <= probed && 2 * lingering <= probed);
    double worth = worthwhile_work(undecided) - spent;
    if (run->work_left < 0 || (is_mostly_known && next_cost > worth) || probed >= hopeless || settled) {
      /* A limit that the probe could not afford would make the picture endless. */
      if (run->work_left < 0 && count_between(run->samples, 0, affordable) > 0) {
        limit = MIN(limit, affordable);
        undecided += count_between(run->samples, limit, probed);
        probed = affordable;
      }
      scene->iterations = (int)MIN(limit, VKF_MAX_ITERATIONS);
      self->undecided = undecided;
      self->gave_up_at = (run->work_left < 0 || !settled) && undecided >= VKF_PROBE_SAMPLES / 100
                             ? (guint)MIN(probed, VKF_MAX_ITERATIONS)
                             : 0;
      return TRUE;
    }
    run->work_left = worth;
    affordable = probed;
    probed *= none_escaped ? 8 : 4;
    while (probed / 2 >= hopeless)
      probed /= 2;
  }
}

char *vkf_probe_warning(const VkfProbe *self) {
  if (!self->gave_up_at)
    return NULL;
  return g_strdup_printf(_("the search for an iteration limit gave up at %u, with %u%% of the view "
                           "undecided, which is drawn as interior; set iterations to go further"),
                         self->gave_up_at, self->undecided * 100 / VKF_PROBE_SAMPLES);
}
