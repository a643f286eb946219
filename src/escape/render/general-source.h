/* The whole GLSL of a typed formula's kernel. */
#pragma once

#include "escape/render/numbers.h"
#include "formula/program.h"

char *vkf_typed_source(const VkfProgram *program, VkfNumbers numbers, gboolean watches);

/* The kernels of the named formulas, which precompile.c makes at build time. Ends with a NULL key. */
typedef struct {
  const char *key; /* see vkf_spirv_key */
  const guint32 *words;
  size_t size;
} VkfPrecompiled;

extern const VkfPrecompiled vkf_precompiled[];
