/* The colorings: what each needs from an orbit, and how its value is painted. */
#pragma once

#include "base/settings.h"
#include "fractal/abi.h"

typedef struct {
  VkfChoice choice;
  int measure;              /* VKF_MEASURE_*: what the kernels gather besides the count */
  int value;                /* VKF_VALUE_*: what picks the color */
  gboolean follows_orbit;   /* the measure looks at every point of the orbit, so skips must carry it */
  gboolean needs_slopes;    /* the measure is made from the derivative */
  gboolean draws_filaments; /* the value tells how near the set is, and the nearest takes its color */
  gboolean is_data;         /* a gray ramp in place of the gradient, whose stored numbers are what matters */
  int usual_transfer;       /* VKF_TRANSFER_* */
  /* The automatic period is `stretch` times the way to this quantile of the values, and at least `least`. */
  struct {
    double quantile, stretch, least;
  } period;
} VkfColoring;

/* Ends with a NULL name. A scene's `coloring` is an index into it. */
extern const VkfColoring vkf_colorings[];

/* Whether the value is the escape count, with or without its fraction. */
static inline gboolean vkf_coloring_counts(const VkfColoring *self) {
  return self->value != VKF_VALUE_MEASURE;
}

/* Whether the setting color-lead applies. */
static inline gboolean vkf_coloring_takes_lead(const VkfColoring *self) {
  return vkf_coloring_counts(self) && !self->is_data;
}
