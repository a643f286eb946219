#include "movie/reel.h"

typedef struct {
  const VkfReel *reel;
  const VkfWatch *watch;
  VkfMovieFrame frame;
} Reeling;

/* Only a still's own progress rises steadily through its frame. */
static void report(const VkfPhase *phase, double fraction, void *data) {
  const Reeling *self = data;
  const VkfReel *reel = self->reel;
  double part = phase == &vkf_phase_pixels && !self->frame.note ? fraction : 0;
  vkf_watch_report(self->watch, &vkf_phase_pixels,
                   (self->frame.number - reel->first + part) / (reel->last + 1 - reel->first), NULL);
}

static gboolean run_frame(Reeling *self, GError **error) {
  const VkfMovie *movie = self->reel->movie;
  const VkfFrameSink *sink = &self->reel->sink;
  VkfMovieFrame *frame = &self->frame;
  VkfWatch watch = {vkf_watch_quiet(self->watch).cancel, report, self};
  g_autoptr(VkfRecipe) recipe = vkf_movie_frame(movie, frame->number);
  frame->job =
      (VkfJob){.recipe = recipe, .size = movie->size, .pivot = movie->pivot, .region = self->reel->region};
  void *renderer = vkf_watch_report(&watch, &vkf_phase_pixels, 0, error)
                       ? vkf_engine_renderer(self->reel->engine, error)
                       : NULL;
  return renderer && movie->filming->prepare(movie, renderer, frame, error) &&
         sink->begin(frame, sink->data, error) &&
         (!frame->job.sink || movie->filming->paint(movie, renderer, frame, &watch, error)) &&
         (!sink->end || sink->end(frame, &watch, sink->data, error));
}

gboolean vkf_reel_run(const VkfReel *reel, const VkfWatch *watch, GError **error) {
  Reeling self = {reel, watch, {reel->first}};
  while (self.frame.number <= reel->last && run_frame(&self, error))
    self.frame.number++;
  if (self.frame.number <= reel->last)
    g_prefix_error(error, _("frame %d: "), self.frame.number);
  return self.frame.number > reel->last;
}
