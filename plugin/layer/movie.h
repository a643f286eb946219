/* The frames of a movie as layers, named for GIMP's playback and its GIF export. */
#pragma once

#include "invocation.h"
#include "layer/target.h"
#include "movie/movie.h"

typedef struct {
  VkfMotion motion; /* no frames: there is no movie */
  double fps;
} VkfLayerMovie;

/* Adds them above the target in one undo step, the first lowest, and returns that; or VKF_NONE. */
VkfItem vkf_movie_layers_add(VkfInvocation *call, const VkfRecipe *recipe, const VkfLayerMovie *movie,
                             const VkfTarget *target, GError **error);
