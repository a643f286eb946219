/* The search for an iteration limit: it tells what to probe, and learns from each probe. */
#pragma once

#include "escape/render/probe.h"

typedef struct {
  int iterations;              /* for the next probe; at the end, the limit that was found */
  double allowed;              /* the work that the next probe may take */
  guint gave_up_at, undecided; /* if it was given up: where, and with how many samples */

  guint64 lingering, probed, affordable;
  double spent, last_cost;
} VkfLimitSearch;

/* See vkf_scout_lingering. */
VkfLimitSearch vkf_limit_search_new(guint lingering);

/* Takes the result of the probe that it asked for. */
gboolean vkf_limit_search_goes_on(VkfLimitSearch *self, const VkfProbeRun *run);

/* That it was given up; or NULL. */
char *vkf_limit_search_warning(const VkfLimitSearch *self);
