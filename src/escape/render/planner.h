/* From a scene to a plan: measures the automatic values, and keeps what the next plan may need again. */
#pragma once

#include "escape/render/job.h"
#include "escape/render/painters.h"

typedef struct VkfPlanner VkfPlanner;

/* Seconds and references are totals; the rest is of the last plan. */
typedef struct {
  const char *numbers;
  guint reference_steps, skips, references;
  double compile, orbit, table, probe;
} VkfPlannerStats;

/* `painters` is borrowed, for probing. */
VkfPlanner *vkf_planner_new(VkfPainters *painters);
void vkf_planner_free(VkfPlanner *self);

/* A copy of the job's scene without automatic values; unless `colors`, only as far as counts need. */
VkfScene *vkf_planner_resolve(VkfPlanner *self, const VkfRenderJob *job, gboolean colors,
                              const VkfWatch *watch, GError **error);

/* The job's scene must be resolved. */
const VkfPlan *vkf_planner_plan(VkfPlanner *self, const VkfRenderJob *job, const VkfWatch *watch,
                                GError **error);

VkfPlannerStats vkf_planner_stats(const VkfPlanner *self);

/* About the scene that was resolved last; or NULL. */
const char *vkf_planner_warning(const VkfPlanner *self);
