/* The frame loop. */
#pragma once

#include "movie/movie.h"

typedef struct {
  /* Sets the job's pixels, sink and sink_data. A frame that gets no sink is not rendered. */
  gboolean (*begin)(VkfMovieFrame *frame, void *data, GError **error);
  /* May be NULL. The job is then that of the frame's still. */
  gboolean (*end)(const VkfMovieFrame *frame, const VkfWatch *watch, void *data, GError **error);
  void *data;
} VkfFrameSink;

typedef struct {
  const VkfMovie *movie;
  VkfEngine *engine;
  int first, last;
  VkfRect region; /* empty means whole frames */
  VkfFrameSink sink;
} VkfReel;

/* Progress is of all the frames, as vkf_phase_pixels. */
gboolean vkf_reel_run(const VkfReel *reel, const VkfWatch *watch, GError **error);
