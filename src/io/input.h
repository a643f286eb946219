/* What all readers of files share. */
#pragma once

#include "base/error.h"

#include <stdio.h>

#define VKF_BYTE_ORDER_MARK "\ufeff"
#define VKF_RECIPE_GROUP "vkfractal"

/* A failure is VKF_ERROR_INPUT, and does not name the file. */
FILE *vkf_input_open(const char *path, GError **error);

/* Puts the file's name before the message, and returns FALSE. */
gboolean vkf_blame_file(GError **error, const char *path);

/* Whether a line starts the group of a scene file, be the rest good or bad. */
gboolean vkf_text_has_recipe(const char *text);
