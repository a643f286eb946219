/* The frame loop. Each frame is made in the cheapest way that the movie allows: colored again from kept
 * samples, resampled from an exponential map, or rendered as a still. */
#pragma once

#include "movie/movie.h"

typedef struct {
  int number;
  gboolean is_resampled;
  VkfRenderJob job;
  const char *means; /* all besides the scene that decides its pixels, as a text to compare */
} VkfMovieFrame;

typedef struct {
  /* Sets the job's pixels, sink and sink_data. A frame that gets no sink is not rendered. */
  gboolean (*begin)(VkfMovieFrame *frame, void *data, GError **error);
  /* May be NULL. The job is then that of the frame's still. */
  gboolean (*end)(const VkfMovieFrame *frame, const VkfWatch *watch, void *data, GError **error);
  void *data;
} VkfFrameSink;

typedef struct {
  const VkfMovie *movie;
  VkfRenderer *renderer;
  int first, last;
  VkfRect region; /* empty means whole frames */
  VkfFrameSink sink;
} VkfReel;

/* Progress is of all the frames, as vkf_phase_pixels. */
gboolean vkf_reel_run(const VkfReel *reel, const VkfWatch *watch, GError **error);

/* Why a fast movie has to be rendered as stills, translated; or NULL. */
const char *vkf_movie_slowness(const VkfMovie *movie);
