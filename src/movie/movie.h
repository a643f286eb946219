/* Zoom movies. All frames share one iteration limit, one color for each count, and the deepest frame's
 * reference orbit. So nothing flickers, and any frame can be rendered alone. */
#pragma once

#include "render/renderer.h"

#define VKF_MAX_FRAMES 10000000

/* A zoom that is NULL is the scene's. If both are, the movie starts at the formula's home zoom. */
typedef struct {
  int frames;
  char *from_zoom, *to_zoom;
} VkfMoviePath;

typedef struct {
  VkfScene *scene; /* of the deepest frame, resolved */
  VkfMoviePath path;
} VkfMovie;

VkfMovie *vkf_movie_new(VkfRenderer *renderer, const VkfScene *scene, VkfSize size, const VkfMoviePath *path,
                        const VkfWatch *watch, GError **error);
void vkf_movie_free(VkfMovie *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfMovie, vkf_movie_free)

/* Frames count from 0. Render it with the zoom of the movie's scene as the job's `reference_zoom`. */
VkfScene *vkf_movie_frame(const VkfMovie *self, int frame);
