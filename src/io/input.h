/* What all readers of files share. */
#pragma once

#include "base/error.h"

#include <stdio.h>

#define VKF_BYTE_ORDER_MARK "\ufeff"
#define VKF_RECIPE_GROUP "vkfractal"

/* A failure is VKF_ERROR_INPUT, and does not name the file. */
FILE *vkf_input_open(const char *path, GError **error);

/* For a command, before it starts any thread: "-" is from now on standard input. */
void vkf_input_allow_stream(void);

/* Whether they are one file, by whatever names, links and redirections. */
gboolean vkf_output_meets_input(const char *output, const char *input);

/* Replaces a pipe by a temporary file with what is left in it. */
gboolean vkf_input_make_seekable(FILE **file, GError **error);

/* Until the end, or about `most` bytes. Sets errno if it fails. */
gboolean vkf_copy_stream(FILE *from, FILE *to, guint64 most);

/* Puts the file's name before the message, and returns FALSE. */
gboolean vkf_blame_file(GError **error, const char *path);

/* Whether a line starts the group of a scene file, be the rest good or bad. */
gboolean vkf_text_has_recipe(const char *text);
