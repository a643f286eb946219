/* Text files with one "x y" a line. */
#pragma once

#include "lowpoly/mesh.h"

#include <stdio.h>

/* Points that have passed vkf_points_check. Every failure but a lack of memory is VKF_ERROR_INPUT. */
GBytes *vkf_points_load(const char *path, GError **error);
GBytes *vkf_points_read(FILE *file, GError **error);
