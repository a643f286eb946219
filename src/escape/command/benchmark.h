/* --benchmark: checks and times devices. */
#pragma once

#include "cli/command.h"

/* Prints a table for the chosen device, or for each. Without --size, pictures grow until the whole takes
 * about a minute. Fails if a device does, or draws a wrong picture. */
gboolean vkf_benchmark(VkfCommand *command, GError **error);
