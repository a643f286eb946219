/* From a resolved scene to a plan: the number format, the references and the palettes. Keeps what the next
 * plan may need again. */
#pragma once

#include "escape/deep/reference-cache.h"
#include "escape/render/painters.h"
#include "escape/render/probe.h"

typedef struct VkfPlanner VkfPlanner;

typedef struct {
  const char *numbers; /* these three are of the last plan */
  guint reference_steps, skips;
  VkfReferenceUsage usage;
  double compile_seconds;
} VkfPlannerStats;

/* `painters` is borrowed, for probing. */
VkfPlanner *vkf_planner_new(VkfPainters *painters);
void vkf_planner_free(VkfPlanner *self);

/* `program` is that of the job's scene. The plan may keep it, so it must not be bound again. */
const VkfPlan *vkf_planner_plan(VkfPlanner *self, const VkfRenderJob *job, const VkfProgram *program,
                                const VkfWatch *watch, GError **error);

/* Plans and takes the samples of a job for counts at VKF_PROBE_SIZE, within `run->work_left`. */
gboolean vkf_planner_probe(VkfPlanner *self, const VkfRenderJob *job, const VkfProgram *program,
                           VkfProbeRun *run, const VkfWatch *watch, GError **error);

VkfPlannerStats vkf_planner_stats(const VkfPlanner *self);
