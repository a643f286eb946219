#include "movie/reel.h"

#include "escape/zoom-map/map.h"

#include <math.h>

/* 2 GB, which is enough for 3840x2160 with antialias=4. */
#define MOST_KEPT_SAMPLES (1 << 27)
/* An end of a flight that is less than this deep in it is not worth a map. */
#define LEAST_MAPPED_DECADES 1.0

typedef struct {
  const VkfReel *reel;
  const VkfWatch *watch;
  VkfMovieFrame frame;
  VkfRenderFlags flags;
  VkfMapSpec specs[2]; /* of maps around the movie's ends, the deeper first */
  int spec_count;
  VkfMap *map;
  const VkfMapSpec *mapped; /* that it was made for */
} Run;

static gboolean has_relief(const VkfMovie *movie) {
  return movie->start->relief > 0 || movie->end->relief > 0;
}

/* What the movie changes, besides the keys in `except`. Samples that have slopes can take any relief. */
static VkfChanges changes_of(const VkfMovie *movie, const char *const *except) {
  g_autoptr(VkfScene) start = vkf_scene_copy(movie->start);
  g_autoptr(VkfScene) end = vkf_scene_copy(movie->end);
  for (const char *const *key = except; *key; key++) {
    const VkfSetting *row = vkf_settings_find(&vkf_scene_settings, *key);
    g_autofree char *text = vkf_setting_get(row, start);
    vkf_settings_set(&(VkfSettingTable){row, 1}, end, *key, text, NULL);
  }
  return start->relief > 0 ? vkf_scene_changes(start, end) : vkf_scene_changes(end, start);
}

static gboolean only_repaints(const VkfMovie *movie) {
  return movie->motion.spin == 0 && !(changes_of(movie, (const char *[]){NULL}) & VKF_CHANGES_SAMPLES);
}

/* But for what a map can do to its picture. Another rotation turns the plane under a stretch or under
 * mirrors. */
static VkfChanges changes_in_map(const VkfMovie *movie) {
  gboolean is_rigid = movie->start->stretch == 1 && !vkf_view_is_mapped(movie->start);
  return changes_of(movie, (const char *[]){"re", "im", "zoom", is_rigid ? "rotation" : NULL, NULL});
}

static VkfMapSpec map_around(const VkfMovie *movie, const VkfScene *end) {
  return (VkfMapSpec){.scene = end,
                      .size = movie->size,
                      .limits = end == movie->deepest ? movie->limits : NULL,
                      .drifts = movie->flight.drifts,
                      .turns = movie->motion.spin != 0 || movie->start->rotation != movie->end->rotation,
                      .is_repainted = changes_in_map(movie) != 0,
                      .has_relief = has_relief(movie)};
}

const char *vkf_movie_slowness(const VkfMovie *movie) {
  if (!movie->motion.is_fast || only_repaints(movie))
    return NULL;
  VkfMapSpec spec = map_around(movie, movie->deepest);
  return changes_in_map(movie) & VKF_CHANGES_SAMPLES ? _("the fractal itself changes")
                                                     : vkf_map_obstacle(&spec);
}

static void choose_means(Run *self) {
  const VkfMovie *movie = self->reel->movie;
  if (only_repaints(movie)) {
    VkfRect region = vkf_job_region(&self->frame.job);
    double row = (double)region.width * movie->start->antialias * movie->start->antialias;
    if (row <= VKF_MAX_KEPT_SAMPLES && row * region.height <= MOST_KEPT_SAMPLES)
      self->flags = VKF_RENDER_KEEP | (has_relief(movie) ? VKF_RENDER_SLOPES : 0);
    return;
  }
  const VkfScene *ends[] = {movie->deepest, movie->deepest == movie->end ? movie->start : movie->end};
  for (int i = 0; movie->motion.is_fast && !vkf_movie_slowness(movie) && i < 2; i++) {
    VkfMapSpec spec = map_around(movie, ends[i]);
    gboolean serves_all = i == 0 && (!movie->flight.drifts || vkf_map_covers(&spec, ends[1]));
    if (serves_all || (movie->flight.drifts &&
                       vkf_decimal_log10(ends[i]->zoom) >= movie->flight.apex + LEAST_MAPPED_DECADES))
      self->specs[self->spec_count++] = spec;
  }
}

/* Makes the map of the frame the present one, if it has any. */
static gboolean find_map(Run *self, GError **error) {
  const VkfMapSpec *spec = self->specs, *end = self->specs + self->spec_count;
  while (spec < end && !vkf_map_covers(spec, self->frame.job.scene))
    spec++;
  if (spec < end && spec != self->mapped) {
    vkf_map_free(self->map);
    self->map = vkf_map_new(self->reel->renderer, spec, error);
    self->mapped = spec;
    if (!self->map)
      return FALSE;
    if (!vkf_map_fits(self->map))
      return vkf_fail(
          error, VKF_ERROR_INPUT,
          _("the device cannot hold the exponential map of frames this large; ask for exact frames, or for "
            "antialias=1"));
  }
  self->frame.is_resampled = spec < end;
  return TRUE;
}

/* Only a still's own progress rises steadily through its frame. */
static void report(const VkfPhase *phase, double fraction, void *data) {
  const Run *self = data;
  const VkfReel *reel = self->reel;
  double part = phase == &vkf_phase_pixels && !self->frame.is_resampled ? fraction : 0;
  vkf_watch_report(self->watch, &vkf_phase_pixels,
                   (self->frame.number - reel->first + part) / (reel->last + 1 - reel->first), NULL);
}

static char *describe_means(const Run *self) {
  const VkfRenderJob *job = &self->frame.job;
  VkfRect region = vkf_job_region(job);
  g_autofree char *map = self->frame.is_resampled ? vkf_map_describe(self->mapped) : g_strdup("");
  return g_strdup_printf("%dx%d+%d+%d of %dx%d, flags %u, reference %s\n%s", region.width, region.height,
                         region.x, region.y, job->size.width, job->size.height, (guint)self->flags,
                         job->reference_zoom ? job->reference_zoom : "own", map);
}

static gboolean run_frame(Run *self, GError **error) {
  const VkfFrameSink *sink = &self->reel->sink;
  VkfMovieFrame *frame = &self->frame;
  VkfWatch watch = {vkf_watch_quiet(self->watch).cancel, report, self};
  g_autoptr(VkfScene) scene = vkf_movie_frame(self->reel->movie, frame->number);
  frame->job.scene = scene;
  frame->job.sink = NULL;
  const VkfScene *deepest = self->reel->movie->deepest;
  frame->job.reference_zoom = vkf_scenes_share_center(scene, deepest) ? deepest->zoom : NULL;
  if (!vkf_watch_report(&watch, &vkf_phase_pixels, 0, error) || !find_map(self, error))
    return FALSE;
  g_autofree char *means = describe_means(self);
  frame->means = means;
  if (!sink->begin(frame, sink->data, error))
    return FALSE;
  VkfRenderJob job = frame->job;
  job.flags = self->flags;
  if (job.sink && !(frame->is_resampled ? vkf_map_run(self->map, &job, &watch, error)
                                        : vkf_renderer_run(self->reel->renderer, &job, &watch, error)))
    return FALSE;
  return !sink->end || sink->end(frame, &watch, sink->data, error);
}

gboolean vkf_reel_run(const VkfReel *reel, const VkfWatch *watch, GError **error) {
  const VkfMovie *movie = reel->movie;
  Run self = {reel, watch, {reel->first, .job = {.size = movie->size, reel->region}}};
  choose_means(&self);
  while (self.frame.number <= reel->last && run_frame(&self, error))
    self.frame.number++;
  vkf_map_free(self.map);
  if (self.frame.number <= reel->last)
    g_prefix_error(error, _("frame %d: "), self.frame.number);
  return self.frame.number > reel->last;
}
