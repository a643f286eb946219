#include "escape/movie/survey.h"

#include "escape/movie/blend.h"
#include "escape/movie/flight.h"
#include "escape/render/probe.h"
#include "escape/scene/lead.h"

#include <math.h>

enum { PROBES_A_DECADE = 2, PROBES_OF_A_MORPH = 8 };

/* What the automatic values are in one of the shallower views. */
typedef struct {
  double start, period;
} Probe;

/* Each count gets the density of color that suits the view in which it is the lowest. */
static char *lead_through(const GArray *probes, Probe last) {
  g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(VkfMark));
  double position = 0;
  for (guint i = probes->len; i-- > 0;) {
    Probe probe = g_array_index(probes, Probe, i);
    if (probe.start <= 0 || probe.start >= last.start)
      continue;
    position =
        MAX(position - (last.start - probe.start) / sqrt(last.period * probe.period), -VKF_MAX_MARK_POSITION);
    g_array_prepend_val(marks, ((VkfMark){(int)probe.start, position}));
    last = probe;
  }
  return vkf_lead_format(marks);
}

/* A height map has one ramp for all counts. A straight one would leave the shallow views black. */
static void stretch_ramp(VkfScene *scene, const VkfScene *asked, Probe first) {
  double end = scene->color_start + scene->period;
  scene->color_start = MIN(first.start, scene->color_start);
  if (!isnan(asked->period))
    return;
  scene->period = end - scene->color_start;
  if (asked->transfer >= 0)
    return;
  double first_period = MIN(first.period, scene->period) / 4;
  scene->transfer = VKF_TRANSFER_LOG;
  scene->cycles = MAX(vkf_round_to_digits(scene->cycles / log2(1 + scene->period / first_period), 3), 1e-9);
  scene->period = first_period;
}

static int count_probes(const VkfFlight *flight) {
  gboolean morphs = flight->drifts || vkf_scene_changes(flight->from, flight->to) & VKF_CHANGES_SET;
  return (int)CLAMP(ceil(vkf_flight_decades(flight) * PROBES_A_DECADE), morphs ? PROBES_OF_A_MORPH : 1,
                    VKF_MAX_MARKS - 1);
}

gboolean vkf_survey_run(const VkfSurvey *self, VkfScene *scene, const VkfWatch *watch, GError **error) {
  const VkfScene *asked = self->deep;
  g_auto(VkfFlight) flight;
  vkf_flight_init(&flight, self->shallow, asked);
  gboolean dives = flight.apex < vkf_decimal_log10(asked->zoom);
  gboolean is_ramp = dives && vkf_scene_coloring(scene)->is_data && isnan(asked->color_start);
  gboolean needs_lead = dives && vkf_coloring_takes_lead(vkf_scene_coloring(scene)) && !scene->color_lead &&
                        scene->color_start > 0;
  gboolean needs_limit = !asked->iterations && vkf_scene_changes(self->shallow, asked) & VKF_CHANGES_VALUES;
  if (!needs_limit && !is_ramp && !needs_lead)
    return TRUE;
  int count = count_probes(&flight);
  g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(Probe));
  VkfWatch quiet = vkf_watch_quiet(watch);
  for (int i = 0; i < count; i++) {
    g_autoptr(VkfScene) view = vkf_scenes_blend(self->shallow, asked, (double)i / count);
    vkf_flight_place(&flight, view, i, count);
    view->iterations = asked->iterations;
    view->color_start = view->period = NAN;
    view->inside = VKF_INSIDE_FLAT;
    VkfRenderJob job = {view, self->size,
                        .reference_zoom = vkf_scenes_share_center(view, asked) ? scene->zoom : NULL};
    g_autoptr(VkfScene) measured = vkf_renderer_resolve(self->renderer, &job, &quiet, error);
    if (!measured || !vkf_watch_report(watch, &vkf_phase_probe, (i + 1.0) / count, error))
      return FALSE;
    scene->iterations = MAX(scene->iterations, measured->iterations);
    g_array_append_val(probes, ((Probe){measured->color_start, measured->period}));
    /* Off the way to a map's center, a view tells nothing of its rings. */
    if (needs_limit && vkf_heights_to_center(view, asked) < 1)
      g_array_append_val(self->limits, ((VkfDepthLimit){-vkf_view_log2_height(view), measured->iterations}));
  }
  if (needs_lead)
    scene->color_lead = lead_through(probes, (Probe){scene->color_start, scene->period});
  if (is_ramp)
    stretch_ramp(scene, asked, g_array_index(probes, Probe, 0));
  return TRUE;
}
