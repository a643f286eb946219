/* Compute shaders from GLSL at run time, through glslang. Any thread may call these. */
#pragma once

#include "base/error.h"

/* What the text's SPIR-V is known by. */
char *vkf_spirv_key(const char *glsl);

/* Takes it from the user's cache folder if it is there and whole, and otherwise compiles it and leaves it
 * there. */
GBytes *vkf_spirv_cached(const char *glsl, GError **error);
