/* An escape-time fractal's movie. All its frames share one iteration limit and one color for each count. */
#pragma once

#include "escape/movie/flight.h"
#include "escape/zoom-map/map.h"
#include "movie/movie.h"

typedef struct {
  VkfScene *start, *end;   /* resolved */
  const VkfScene *deepest; /* one of those */
  VkfFlight flight;
  GArray *limits; /* of VkfDepthLimit */

  /* How frames are made. That is chosen at the first one. */
  VkfRenderFlags flags;
  VkfMapSpec specs[2]; /* of maps around the movie's ends, the deeper first */
  int spec_count;
  VkfMap *map;
  const VkfMapSpec *mapped; /* that it was made for */
  char *means;              /* of the last frame */
} VkfFilm;

extern const VkfFilming vkf_escape_filming;

/* Each frame is made in the cheapest way that the movie allows: colored again from kept samples, resampled
 * from an exponential map, or rendered as a still. These are members of the filming. */
const char *vkf_film_slowness(const VkfMovie *movie);
gboolean vkf_film_prepare(const VkfMovie *movie, void *renderer, VkfMovieFrame *frame, GError **error);
gboolean vkf_film_paint(const VkfMovie *movie, void *renderer, const VkfMovieFrame *frame,
                        const VkfWatch *watch, GError **error);
