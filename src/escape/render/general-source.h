/* The whole GLSL of a general formula's kernel. */
#pragma once

#include "escape/render/numbers.h"
#include "formula/program.h"

char *vkf_general_source(const VkfProgram *program, VkfNumbers numbers, gboolean finds_cycles);

/* The kernels of the named formulas, which precompile.c makes at build time. Ends with a NULL key. */
typedef struct {
  const char *key; /* see vkf_spirv_key */
  const guint32 *words;
  size_t size;
} VkfPrecompiled;

extern const VkfPrecompiled vkf_precompiled[];
