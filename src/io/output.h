/* A file that is written under a temporary name, and replaces its target only when complete. Standard output
 * too gets all of it or nothing. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct {
  FILE *file;
  char *path, *temporary;
  char *target; /* what `path` links to; NULL for standard output */
} VkfOutput;

VkfOutput *vkf_output_new(const char *path, GError **error);

/* Sets `error` from errno, after a write has failed, and returns FALSE. */
gboolean vkf_output_fail(const VkfOutput *self, GError **error);

gboolean vkf_output_finish(VkfOutput *self, GError **error);

/* Removes the temporary file of an unfinished output. */
void vkf_output_free(VkfOutput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfOutput, vkf_output_free)

/* Removes every temporary file and ends the program as failed. From any thread, but not a signal handler. */
G_NORETURN void vkf_outputs_abandon_and_exit(void);
