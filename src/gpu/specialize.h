#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The SPIR-V with its specialization constants 0, 1, ... fixed, and without the code that this leaves dead;
 * or NULL if SPIRV-Tools fails. */
GBytes *vkf_specialize(GBytes *spirv, const guint32 *constants, size_t count);

G_END_DECLS
