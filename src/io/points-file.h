/* Text files with one "x y" a line. */
#pragma once

#include "lowpoly/mesh.h"

#include <stdio.h>

/* An array of VkfVertex that has passed vkf_points_check. Every failure is VKF_ERROR_INPUT. */
GArray *vkf_points_load(const char *path, GError **error);
GArray *vkf_points_read(FILE *file, GError **error);
