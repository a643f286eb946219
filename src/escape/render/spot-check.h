/* The last word on whether a general formula's deep view is right: exact iteration of a few samples of its
 * probe. */
#pragma once

#include "escape/render/probe.h"

enum { VKF_TOLERATED_SAMPLES = VKF_PROBE_SAMPLES / 200 };

typedef struct {
  const VkfScene *probed;
  int height;             /* of the picture, whose pixels decide what is stable */
  const guint32 *counts;  /* row by row */
  const GArray *suspects; /* of int: the samples that the kernel's guard takes for spoiled */
  gboolean is_doubtful;   /* the formula's test may be too fine */
  gboolean is_draft;
} VkfSpotCheck;

/* Fails, saying so, if the view would be wrong. */
gboolean vkf_spot_check(const VkfSpotCheck *self, const VkfWatch *watch, GError **error);
