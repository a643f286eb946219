/* --benchmark: checks and times devices. */
#pragma once

#include "cli/common.h"
#include "cli/terminal.h"

/* Prints a table for the chosen device, or for each. Pictures have `size`, or if that is empty grow until the
 * whole takes about a minute. Fails if a device does, or draws a wrong picture. */
gboolean vkf_benchmark(const VkfCommonOptions *options, VkfSize size, VkfTerminal *terminal, GError **error);
