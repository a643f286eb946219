/* A plan: all that the kernels need to paint a resolved scene at one size. It never changes once it is made,
 * so any number of threads may paint from it. */
#pragma once

#include "escape/deep/power/reference.h"
#include "escape/render/job.h"
#include "escape/render/numbers.h"
#include "escape/render/reference-set.h"

typedef struct VkfPlan VkfPlan;

struct VkfPlan {
  VkfSize size;
  int pixels; /* VKF_PIXELS_* */
  VkfNumbers numbers;
  GBytes *spirv;        /* of the kernel that iterates */
  gboolean is_tuned;    /* that is one for a folded z^p + c */
  guint32 entry_texels; /* that a sample takes in the queue */
  guint32 step_cost;    /* as a multiple of a tuned step's */
  VkfParams params;
  VkfTables tables;
  guint32 iterate[VKF_ITERATE_CONSTANTS]; /* those that depend on the device are left to the sampler */
  guint32 shade[VKF_SHADE_CONSTANTS];
  gboolean may_return;              /* an orbit can come back inside the escape radius */
  VkfTable table;                   /* only for perturbation */
  GBytes *picture;                  /* of a trap; it follows the table in the reference buffer */
  GBytes *palette, *inside_palette; /* NULL for counts */
  int antialias;
  gboolean adaptive;
  guint32 first_stage; /* the kernel runs once for each VKF_STAGE_* from this on */
  gboolean goes_again; /* and then for VKF_STAGES_AGAIN more */
  /* If its kernel reports spoiled samples: what a chart for one of them is made from. Otherwise no scene. */
  struct {
    VkfScene *scene;
    VkfTableSpec spec;
  } mending;
  const VkfPlan *inside; /* NULL, or of the kernel that then colors the samples that did not escape */
};

/* Which kernel a plan is for. */
typedef enum { VKF_KERNEL_TUNED, VKF_KERNEL_TYPED, VKF_KERNEL_INSIDE } VkfKernelKind;

typedef struct {
  const VkfScene *scene; /* resolved; for counts, its view and limit suffice */
  VkfSize size;
  int pixels;
  const VkfProgram *program;
  VkfNumbers numbers;
  VkfKernelKind kind;
  GBytes *spirv;
  VkfReferenceUse reference; /* for the tuned deep kernel */
  VkfCharts charts;          /* for that of a typed formula */
  GBytes *picture, *palette, *inside_palette;
  const VkfPlan *inside;
  gboolean with_slopes; /* even if the scene has no use for them */
  const VkfBand *band;  /* or NULL */
} VkfPlanParts;

const VkfPlan *vkf_plan_new(const VkfPlanParts *parts);

/* The same with other charts, unless they have no texels, and with another plan for the inside. */
const VkfPlan *vkf_plan_with_charts(const VkfPlan *self, const VkfCharts *charts, const VkfPlan *inside);

const VkfPlan *vkf_plan_ref(const VkfPlan *self);
void vkf_plan_unref(const VkfPlan *self);

typedef const VkfPlan VkfHeldPlan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfHeldPlan, vkf_plan_unref)
