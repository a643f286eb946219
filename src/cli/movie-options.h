/* The options of vkfractal that make a movie. */
#pragma once

#include "kind/request.h"
#include "movie/movie.h"

typedef struct {
  VkfMotion motion; /* no frames: a still */
  int first_frame, last_frame;
  double fps; /* 0: not given */
  gboolean insists_on_fast;

  /* As they were typed. */
  char *frames, *range, *spin, *rate;
  char **to;
  gboolean exact;
} VkfMovieOptions;

/* For g_free. They fill `self`. */
GOptionEntry *vkf_movie_options_entries(VkfMovieOptions *self);

gboolean vkf_movie_options_check(VkfMovieOptions *self, gboolean is_video, GError **error);

/* Reads the scene of --to. `request` is the finished one of the start, and gets the warnings and the files.
 */
gboolean vkf_movie_options_load(VkfMovieOptions *self, VkfRequest *request, GError **error);

void vkf_movie_options_clear(VkfMovieOptions *self);
