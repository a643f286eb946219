/* Writes the rows of a chart's tracks, and their skips, as the deep kernel for typed formulas reads them. */
#pragma once

#include "escape/deep/general/formula-skip.h"
#include "escape/deep/general/rebase-points.h"
#include "escape/deep/skip-tree.h"

typedef struct {
  VkfHopRules rules;
  VkfArray rows, extras; /* of texels. The rows come after the chart's head */
  guint row_texels;
  guint32 first_row;  /* of the track being written */
  guint32 first_skip; /* from the start */
  guint steps, skips;
  VkfTree tree;
} VkfRows;

gboolean vkf_rows_init(VkfRows *self, VkfHopRules rules, guint head_texels, GError **error);
void vkf_rows_clear(VkfRows *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfRows, vkf_rows_clear)

/* With `start`, the track is that of the pixel itself, on which points begin. */
void vkf_rows_begin_track(VkfRows *self, const VkfWalker *start);

/* The nearest anchor to a row, and the row's point as seen from it. */
typedef struct {
  int index;
  gboolean is_blurred;
  VkfWideComplex gap;
} VkfNearest;

/* For the step that `walker` has looked at. `spare` is moved. */
gboolean vkf_rows_add_step(VkfRows *self, const VkfWalker *walker, VkfNearest nearest, VkfWalker *spare,
                           GError **error);

gboolean vkf_rows_end_track(VkfRows *self, const VkfWalker *walker, VkfNearest nearest, GError **error);

static inline void *vkf_texel_at(const VkfArray *texels, guint32 index) {
  return texels->data + (size_t)index * VKF_TEXEL_BYTES;
}

/* With an exponent for each part, however far apart they are. */
VkfParts vkf_parts_of_exact(mpc_srcptr value);
