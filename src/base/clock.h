/* Seconds, for statistics and pacing. No picture may depend on them. */
#pragma once

#include <glib.h>

static inline double vkf_now(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* The seconds since `*clock`, which is then set to now. */
static inline double vkf_lap(double *clock) {
  double start = *clock;
  *clock = vkf_now();
  return *clock - start;
}
