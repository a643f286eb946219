/* A movie: the scene of each of its frames. All share one iteration limit and one color for each count. So
 * nothing flickers, and any frame can be rendered alone. reel.h renders them. */
#pragma once

#include "escape/movie/flight.h"
#include "escape/render/renderer.h"

#define VKF_MAX_FRAMES 10000000
#define VKF_MAX_SPIN 1e9

/* What a movie does besides showing its scene. It owns its pointers. */
typedef struct {
  int frames;
  /* The movie goes from its scene to `to`, or from `from` to its scene. Where the two cannot be blended, its
   * scene wins. */
  VkfScene *from, *to;
  /* NULL: the scene's. Without any of these four, the movie starts at the formula's home view. */
  char *from_zoom, *to_zoom;
  double spin; /* degrees, over the whole movie: onward from the start, but with `from` up to the end */
  gboolean eases, loops;
  gboolean is_fast; /* frames come from an exponential map where they can */
} VkfMotion;

VkfMotion vkf_motion_copy(const VkfMotion *self);
void vkf_motion_clear(VkfMotion *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfMotion, vkf_motion_clear)

typedef struct {
  VkfMotion motion; /* without its scenes and zooms */
  VkfSize size;
  VkfScene *start, *end;   /* resolved */
  const VkfScene *deepest; /* one of those */
  VkfFlight flight;
  gboolean returns; /* to close its loop, it goes back to its start */
  gboolean spins_into_end;
  GArray *limits;    /* of VkfDepthLimit */
  GString *warnings; /* lines for the user */
} VkfMovie;

VkfMovie *vkf_movie_new(VkfRenderer *renderer, const VkfScene *scene, VkfSize size, const VkfMotion *motion,
                        const VkfWatch *watch, GError **error);
void vkf_movie_free(VkfMovie *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfMovie, vkf_movie_free)

/* Frames count from 0. */
VkfScene *vkf_movie_frame(const VkfMovie *self, int frame);
