/* The size, the region and the depth of a command's picture. */
#pragma once

#include "cli/command.h"

/* Reads the pattern's groups, each a VKF_NUMBER. */
#define VKF_NUMBER "([0-9]{1,9})"
gboolean vkf_scan(const char *pattern, const char *text, int *const *numbers);

/* Reads --size and --region into the job, over what it has. */
gboolean vkf_geometry_parse(VkfCommand *self, GError **error);

/* Takes what the options leave open from the source, or from the picture that was opened as a scene. Returns
 * that one's depth, or 0. */
int vkf_geometry_follow_input(VkfCommand *self);
