/* What some steps of a typed formula do to a small offset d, and for which offsets that holds:
 * z = A series(d) + B c. Only a conformal formula has a series; for others it is d itself. */
#pragma once

#include "base/array.h"
#include "escape/deep/general/formula-step.h"
#include "escape/deep/series.h"
#include "escape/deep/table.h"

typedef struct {
  VkfSeries series;
  VkfLimit strain;  /* the relative error of the linear parts, over the offset */
  VkfWide slack;    /* the most by which a product of the steps' maps is smaller than its factors */
  VkfLimit barrier; /* as for one step */
  VkfMeasure measure, last_visit;
  float gauges[VKF_MAX_GAUGES];
  VkfWideMatrix map[]; /* A, then B by a place in the view */
} VkfHop;

typedef struct {
  const VkfProgram *program;
  const VkfTableSpec *spec;
} VkfHopRules;

/* Free a hop with g_free. */
VkfHop *vkf_hop_of_step(VkfHopRules rules, const VkfWalker *walker);

/* From the pixel to the first values. */
VkfHop *vkf_hop_of_start(VkfHopRules rules, const VkfWalker *walker);

/* Extends `first` over `second`. */
void vkf_hop_extend(VkfHopRules rules, VkfHop *first, const VkfHop *second);

double vkf_hop_log2_strain(VkfHopRules rules, const VkfHop *self);

/* The largest offset that it may take. */
double vkf_hop_log2_reach(VkfHopRules rules, const VkfHop *self);

static inline guint vkf_hop_texels(const VkfProgram *program) {
  return (guint)(sizeof(VkfChartSkip) / VKF_TEXEL_BYTES) +
         (guint)(program->variables * (program->variables + 1));
}

/* Appends it as a VkfChartSkip, for which there must be room. */
guint32 vkf_hop_store(VkfHopRules rules, const VkfHop *self, guint steps, guint32 shorter, VkfArray *texels);
