/* The scene's keys as a user finds them, in the dialog and among the filter's properties. */
#pragma once

#include "base/settings.h"

typedef struct {
  VkfChoice choice; /* its name and its title */
  const char *page; /* of the dialog; NULL for the same as the group before */
  const char *keys; /* separated by spaces */
} VkfGroup;

/* Ends with a NULL name. */
extern const VkfGroup vkf_groups[];
