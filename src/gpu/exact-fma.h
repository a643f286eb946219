#pragma once

#include <glib.h>

/* The SPIR-V with every fma marked as `precise` marks other arithmetic, which glslang leaves undone. A driver
 * may otherwise fuse one and split another, and a replayed step would differ from the first. */
GBytes *vkf_with_exact_fma(GBytes *spirv);
