#include "movie/movie.h"

#include "render/probe.h"
#include "scene/lead.h"
#include "scene/view.h"

#include <math.h>

#define PROBES_A_DECADE 2

static void set_zoom(VkfScene *scene, const char *zoom) {
  g_free(scene->zoom);
  scene->zoom = g_strdup(zoom);
}

static char *home_zoom(const VkfScene *scene, VkfSize size) {
  g_autoptr(VkfScene) home = vkf_scene_copy(scene);
  set_zoom(home, NULL);
  vkf_view_fit(home, size);
  return g_steal_pointer(&home->zoom);
}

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

/* Looks at views between `shallowest` and the scene. `asked` is that scene with its automatic values. */
static gboolean survey(VkfScene *scene, const VkfScene *asked, const char *shallowest, VkfRenderer *renderer,
                       VkfSize size, const VkfWatch *watch, GError **error) {
  gboolean is_ramp = vkf_scene_coloring(scene)->is_data && isnan(asked->color_start);
  gboolean needs_lead =
      vkf_coloring_takes_lead(vkf_scene_coloring(scene)) && !scene->color_lead && scene->color_start > 0;
  if (asked->iterations && !is_ramp && !needs_lead)
    return TRUE;
  double first = vkf_decimal_log10(shallowest), last = vkf_decimal_log10(scene->zoom);
  int count = (int)CLAMP(ceil((last - first) * PROBES_A_DECADE), 1, VKF_MAX_MARKS - 1);
  g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(Probe));
  VkfWatch quiet = vkf_watch_quiet(watch);
  for (int i = 0; i < count; i++) {
    g_autoptr(VkfScene) view = vkf_scene_copy(asked);
    vkf_view_set_zoom_power(view, first + (last - first) * i / count);
    view->color_start = view->period = NAN;
    view->inside = VKF_INSIDE_FLAT;
    g_autoptr(VkfScene) measured = vkf_renderer_resolve(
        renderer, &(VkfRenderJob){view, size, .reference_zoom = scene->zoom}, &quiet, error);
    if (!measured || !vkf_watch_report(watch, &vkf_phase_probe, (i + 1.0) / count, error))
      return FALSE;
    scene->iterations = MAX(scene->iterations, measured->iterations);
    g_array_append_val(probes, ((Probe){measured->color_start, measured->period}));
  }
  if (needs_lead)
    scene->color_lead = lead_through(probes, (Probe){scene->color_start, scene->period});
  if (is_ramp)
    stretch_ramp(scene, asked, g_array_index(probes, Probe, 0));
  return TRUE;
}

VkfMovie *vkf_movie_new(VkfRenderer *renderer, const VkfScene *scene, VkfSize size, const VkfMoviePath *path,
                        const VkfWatch *watch, GError **error) {
  g_autoptr(VkfScene) asked = vkf_scene_copy(scene);
  vkf_view_fit(asked, size);
  g_autoptr(VkfMovie) self = g_new0(VkfMovie, 1);
  self->path = (VkfMoviePath){path->frames,
                              path->from_zoom ? g_strdup(path->from_zoom)
                              : path->to_zoom ? g_strdup(asked->zoom)
                                              : home_zoom(asked, size),
                              g_strdup(path->to_zoom ? path->to_zoom : asked->zoom)};
  const char *from = self->path.from_zoom, *to = self->path.to_zoom;
  double from_power = vkf_decimal_log10(from), to_power = vkf_decimal_log10(to);
  if (from_power == to_power) {
    vkf_fail(error, VKF_ERROR_INPUT,
             _("the movie would start and end at the same zoom; give a zoom= to end at"));
    return NULL;
  }
  if (MAX(from_power, to_power) != vkf_decimal_log10(asked->zoom)) {
    set_zoom(asked, from_power < to_power ? to : from);
    vkf_scene_restore_automatic(asked);
  }
  /* One that is fitted to the deepest view would leave the others flat. */
  if (!asked->memory)
    asked->memory = VKF_USUAL_MEMORY;
  self->scene = vkf_renderer_resolve(renderer, &(VkfRenderJob){asked, size}, watch, error);
  if (self->scene && vkf_renderer_warning(renderer))
    g_message("%s", vkf_renderer_warning(renderer));
  /* What a saved scene had automatic was measured for that one view only. */
  vkf_scene_restore_automatic(asked);
  if (!self->scene ||
      !survey(self->scene, asked, from_power < to_power ? from : to, renderer, size, watch, error))
    return NULL;
  g_clear_pointer(&self->scene->auto_keys, g_free);
  return g_steal_pointer(&self);
}

void vkf_movie_free(VkfMovie *self) {
  if (!self)
    return;
  vkf_scene_free(self->scene);
  g_free(self->path.from_zoom);
  g_free(self->path.to_zoom);
  g_free(self);
}

VkfScene *vkf_movie_frame(const VkfMovie *self, int frame) {
  const VkfMoviePath *path = &self->path;
  VkfScene *scene = vkf_scene_copy(self->scene);
  double from = vkf_decimal_log10(path->from_zoom), to = vkf_decimal_log10(path->to_zoom);
  if (frame == 0 || frame == path->frames - 1)
    set_zoom(scene, frame == 0 ? path->from_zoom : path->to_zoom);
  else
    vkf_view_set_zoom_power(scene, from + (to - from) * frame / (path->frames - 1));
  return scene;
}
