#include "escape/render/spot-check.h"

#include "escape/deep/exact.h"

#include <math.h>

enum { JUDGED = 12 };

/* For samples that nothing speaks against, in the units of vkf_exact_step_work. */
#define ROUTINE_WORK 4e5
#define DRAFT_WORK 5e4

static gboolean is_wrong(const VkfSpotCheck *self, int sample, const VkfWatch *watch) {
  /* It will be mended. */
  if (self->counts[sample] == VKF_SPOILED)
    return FALSE;
  /* An odd factor keeps the samples at the centers of pixels. */
  int factor = MAX(self->height / VKF_PROBE_SIZE.height, 1) | 1, width = VKF_PROBE_SIZE.width;
  int x = sample % width * factor + factor / 2, y = sample / width * factor + factor / 2;
  VkfSize size = {factor * width, factor * VKF_PROBE_SIZE.height};
  return vkf_exact_is_wrong(self->probed, size, x, y, self->counts[sample], vkf_watch_quiet(watch).cancel);
}

static guint scattered(guint turn, guint count) {
  return (guint)(fmod(0.1 + 0.618034 * turn, 1) * count);
}

/* The guard only estimates, and mostly too darkly. */
static double wrong_among_suspects(const VkfSpotCheck *self, const VkfWatch *watch) {
  guint suspects = self->suspects->len, wrong = 0;
  for (guint i = 0; suspects > VKF_TOLERATED_SAMPLES && i < JUDGED &&
                    vkf_watch_report(watch, &vkf_phase_probe, (double)i / JUDGED, NULL);
       i++)
    wrong += (guint)is_wrong(self, g_array_index(self->suspects, int, scattered(i, suspects)), watch);
  return (double)wrong * suspects / JUDGED;
}

/* For what the guard cannot see. A single wrong sample may be chance, and only makes it look on. */
static double wrong_among_all(const VkfSpotCheck *self, const VkfWatch *watch) {
  double work_left = self->is_doubtful ? INFINITY
                     : self->is_draft  ? DRAFT_WORK
                                       : ROUTINE_WORK,
         of_step = vkf_exact_step_work(self->probed);
  guint wrong = 0, judged = 0;
  for (guint i = 0; i < JUDGED && vkf_watch_report(watch, &vkf_phase_probe, (double)i / JUDGED, NULL); i++) {
    int sample = (int)scattered(i, VKF_PROBE_SAMPLES);
    guint32 count = self->counts[sample];
    double work = of_step * (count ? count : (guint)self->probed->iterations);
    /* A count of 0 may also be one that the probe had no time for. */
    if (count == 0 || count == VKF_SPOILED || (work > work_left && !wrong))
      continue;
    work_left -= work;
    wrong += (guint)is_wrong(self, sample, watch);
    judged++;
  }
  return wrong > 1 ? (double)wrong * VKF_PROBE_SAMPLES / judged : 0;
}

gboolean vkf_spot_check(const VkfSpotCheck *self, const VkfWatch *watch, GError **error) {
  double wrong = wrong_among_suspects(self, watch);
  wrong = wrong > VKF_TOLERATED_SAMPLES ? wrong : wrong_among_all(self, watch);
  if (!vkf_watch_report(watch, &vkf_phase_probe, 1, error))
    return FALSE;
  if (wrong <= VKF_TOLERATED_SAMPLES)
    return TRUE;
  double percent = ceil(100 * wrong / VKF_PROBE_SAMPLES);
  if (self->is_doubtful)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("this formula's test is too fine for the numbers at hand: about %.0f%% of the view "
                      "would be wrong; give it a larger tolerance, or move aside"),
                    percent);
  g_autofree char *shown = vkf_excerpt(self->probed->zoom);
  return vkf_fail(error, VKF_ERROR_INPUT,
                  _("zoom=%s: this formula cannot be drawn right here: rounding would spoil about %.0f%% of "
                    "the view; zoom out, or move aside"),
                  shown, percent);
}
