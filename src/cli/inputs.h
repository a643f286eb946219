/* A command's words, and the files that they name. */
#pragma once

#include "cli/command.h"

/* Rather than settings. */
gboolean vkf_word_is_file(const char *word);

/* Applies the words to the request, and settles the device. */
gboolean vkf_inputs_apply_words(VkfCommand *self, GError **error);

/* Opens the source, finishes the request, and reads the scene of --to. */
gboolean vkf_inputs_read(VkfCommand *self, GError **error);
