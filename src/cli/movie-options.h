/* The options that make a movie. */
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

gboolean vkf_movie_options_check(VkfMovieOptions *self, const VkfKind *kind, gboolean is_video,
                                 GError **error);

/* Reads the scene of --to. `request` is the finished one of the start, and gets the warnings and the files.
 */
gboolean vkf_movie_options_load(VkfMovieOptions *self, VkfRequest *request, GError **error);

/* The path of a still, or of this frame. NULL for NULL. */
char *vkf_output_path(const VkfMovieOptions *self, const char *path, int frame);

void vkf_movie_options_clear(VkfMovieOptions *self);
