/* The command line, read and checked. */
#pragma once

#include "cli/command.h"

/* Clear `self` afterward, whether or not this succeeds. --help prints and exits. */
gboolean vkf_options_parse(VkfCommand *self, GStrv *arguments, GError **error);
void vkf_options_clear(VkfCommand *self);
