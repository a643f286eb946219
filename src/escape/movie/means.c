/* Chooses how each frame is made, and makes it. */
#include "escape/job.h"
#include "escape/movie/film.h"

/* 2 GB, which is enough for 3840x2160 with antialias=4. */
#define MOST_KEPT_SAMPLES (1 << 27)
/* An end of a flight that is less than this deep in it is not worth a map. */
#define LEAST_MAPPED_DECADES 1.0

static gboolean has_relief(const VkfFilm *self) {
  return self->start->relief > 0 || self->end->relief > 0;
}

/* Samples that have slopes can take any relief. */
static VkfChanges changes_between(const VkfScene *start, const VkfScene *end) {
  return start->relief > 0 ? vkf_scene_changes(start, end) : vkf_scene_changes(end, start);
}

static gboolean only_repaints(const VkfMovie *movie) {
  const VkfFilm *self = movie->film;
  return movie->motion.spin == 0 && !(changes_between(self->start, self->end) & VKF_CHANGES_SAMPLES);
}

/* But for what a map can do to its picture. Another rotation turns the plane under a stretch or under
 * mirrors. */
static VkfChanges changes_in_map(const VkfFilm *self) {
  VkfScene end = *self->end;
  end.re = self->start->re;
  end.im = self->start->im;
  end.zoom = self->start->zoom;
  if (self->start->stretch == 1 && !vkf_view_is_mapped(self->start))
    end.rotation = self->start->rotation;
  return changes_between(self->start, &end);
}

static VkfMapSpec map_around(const VkfMovie *movie, const VkfScene *end) {
  const VkfFilm *self = movie->film;
  return (VkfMapSpec){.scene = end,
                      .size = movie->size,
                      .limits = end == self->deepest ? self->limits : NULL,
                      .drifts = self->flight.drifts,
                      .turns = movie->motion.spin != 0 || self->start->rotation != self->end->rotation,
                      .is_repainted = changes_in_map(self) != 0,
                      .has_relief = has_relief(self)};
}

const char *vkf_film_slowness(const VkfMovie *movie) {
  const VkfFilm *self = movie->film;
  if (!movie->motion.is_fast || only_repaints(movie))
    return NULL;
  VkfMapSpec spec = map_around(movie, self->deepest);
  return changes_in_map(self) & VKF_CHANGES_SAMPLES ? _("the fractal itself changes")
                                                    : vkf_map_obstacle(&spec);
}

static void choose_means(const VkfMovie *movie, VkfRect region) {
  VkfFilm *self = movie->film;
  if (only_repaints(movie)) {
    double row = (double)region.width * self->start->antialias * self->start->antialias;
    if (row <= VKF_MAX_KEPT_SAMPLES && row * region.height <= MOST_KEPT_SAMPLES)
      self->flags = VKF_RENDER_KEEP | (has_relief(self) ? VKF_RENDER_SLOPES : 0);
    return;
  }
  const VkfScene *ends[] = {self->deepest, self->deepest == self->end ? self->start : self->end};
  for (int i = 0; movie->motion.is_fast && !vkf_film_slowness(movie) && i < 2; i++) {
    VkfMapSpec spec = map_around(movie, ends[i]);
    gboolean serves_all = i == 0 && (!self->flight.drifts || vkf_map_covers(&spec, ends[1]));
    if (serves_all ||
        (self->flight.drifts && vkf_decimal_log10(ends[i]->zoom) >= self->flight.apex + LEAST_MAPPED_DECADES))
      self->specs[self->spec_count++] = spec;
  }
}

static gboolean use_map(VkfFilm *self, VkfRenderer *renderer, const VkfMapSpec *spec, GError **error) {
  if (spec == self->mapped)
    return TRUE;
  vkf_map_free(self->map);
  self->map = vkf_map_new(renderer, spec, error);
  self->mapped = self->map ? spec : NULL;
  return self->map != NULL;
}

gboolean vkf_film_prepare(const VkfMovie *movie, void *renderer, VkfMovieFrame *frame, GError **error) {
  VkfFilm *self = movie->film;
  VkfRenderJob job = vkf_render_job_of(&frame->job);
  VkfRect region = vkf_job_region(&job);
  if (!self->means)
    choose_means(movie, region);
  const VkfMapSpec *spec = self->specs, *end = self->specs + self->spec_count;
  while (spec < end && !vkf_map_covers(spec, job.scene))
    spec++;
  frame->note = spec < end ? "# resampled from an exponential map\n" : NULL;
  g_autofree char *map = spec < end ? vkf_map_describe(spec) : g_strdup("");
  g_free(self->means);
  frame->means = self->means =
      g_strdup_printf("%dx%d+%d+%d of %dx%d, flags %u, reference %s\n%s", region.width, region.height,
                      region.x, region.y, job.size.width, job.size.height, (guint)self->flags,
                      job.reference_zoom ? job.reference_zoom : "own", map);
  return spec == end || use_map(self, renderer, spec, error);
}

gboolean vkf_film_paint(const VkfMovie *movie, void *renderer, const VkfMovieFrame *frame,
                        const VkfWatch *watch, GError **error) {
  const VkfFilm *self = movie->film;
  VkfRenderJob job = vkf_render_job_of(&frame->job);
  job.flags = self->flags;
  return frame->note ? vkf_map_run(self->map, renderer, &job, watch, error)
                     : vkf_renderer_run(renderer, &job, watch, error);
}
