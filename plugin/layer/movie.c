#include "layer/movie.h"

#include "layer/render.h"
#include "movie/reel.h"

typedef struct {
  VkfTarget target; /* of the next frame */
  GArray *sinks;
  double fps;
} Layers;

static gboolean begin_layer(VkfMovieFrame *frame, void *data, GError **error) {
  Layers *self = data;
  g_autofree char *label = g_strdup_printf(_("Frame %d"), frame->number + 1);
  g_autofree char *name = g_strdup_printf("%s (%.0fms) (replace)", label, 1000 / self->fps);
  VkfLayerSink *sink = vkf_layer_for_job(&frame->job, &self->target, name, self->sinks, error);
  if (!sink)
    return FALSE;
  sink->recipe = vkf_recipe_copy(frame->job.recipe);
  self->target.layer = sink->layer;
  return TRUE;
}

VkfItem vkf_movie_layers_add(VkfInvocation *call, const VkfRecipe *recipe, const VkfLayerMovie *movie,
                             const VkfTarget *target, GError **error) {
  VkfWatch watch = vkf_invocation_watch(call, _(vkf_phase_pixels.label));
  VkfEngine *engine = vkf_invocation_engine(call, recipe->kind);
  g_autoptr(VkfMovie) fitted =
      vkf_movie_new(engine, recipe, vkf_rect_size(target->bounds), &movie->motion, &watch, error);
  g_autoptr(GArray) sinks = vkf_layer_sinks_new();
  Layers layers = {*target, sinks, movie->fps};
  layers.target.replace = FALSE;
  VkfReel reel = {.movie = fitted,
                  .engine = engine,
                  .last = movie->motion.frames - 1,
                  .sink = {begin_layer, .data = &layers}};
  return fitted && vkf_reel_run(&reel, &watch, error) ? vkf_layer_sinks_commit(sinks, 1, error) : VKF_NONE;
}
