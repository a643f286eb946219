#include "gpu/exact-fma.h"

/* From the specifications of SPIR-V and GLSL.std.450. */
enum { HEADER_WORDS = 5, OP_EXT_INST = 12, OP_DECORATE = 71, NO_CONTRACTION = 42, FMA = 50 };

GBytes *vkf_with_exact_fma(GBytes *spirv) {
  size_t size = 0;
  const guint32 *words = g_bytes_get_data(spirv, &size);
  guint length = (guint)(size / sizeof *words), first_decoration = 0;
  g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof *words);
  for (guint at = HEADER_WORDS; at < length; at += words[at] >> 16) {
    guint32 op = words[at] & 0xffff;
    if (op == OP_DECORATE && !first_decoration)
      first_decoration = at;
    if (op == OP_EXT_INST && words[at + 4] == FMA)
      g_array_append_vals(marks, (guint32[]){3 << 16 | OP_DECORATE, words[at + 2], NO_CONTRACTION}, 3);
  }
  g_array_prepend_vals(marks, words, first_decoration);
  g_array_append_vals(marks, words + first_decoration, length - first_decoration);
  return g_bytes_new(marks->data, marks->len * sizeof *words);
}
