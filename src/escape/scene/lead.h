/* The setting color-lead: gradient positions for the counts below color-start, which a zoom movie passes
 * through on its way to the scene. */
#pragma once

#include "base/error.h"

#define VKF_MAX_MARK_POSITION 1e9

typedef struct {
  int count;
  double position;
} VkfMark;

/* An array of VkfMark with rising counts, from text such as "4:-3.5 90:-1.2". */
GArray *vkf_lead_parse(const char *text, GError **error);

/* NULL if there is no mark. */
char *vkf_lead_format(const GArray *marks);

/* Of `count`, in a valid lead that ends at `color_start`; beyond its ends, theirs. */
double vkf_lead_position(const char *text, double color_start, double count);
