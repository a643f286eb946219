/* The last stage of the compiler: a program as GLSL for the kernels in shaders/escape/general. Nothing of the
 * formula's text is in it, not even its numbers, which come through the uniform block. */
#pragma once

#include "formula/program.h"

/* What a kernel must know before anything else. */
char *vkf_glsl_definitions(const VkfProgram *program);

/* `begin`, and `take_step` for each kind of number that the direct or the deep kernel has. */
char *vkf_glsl_functions(const VkfProgram *program, gboolean deep);
