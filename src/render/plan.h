/* A plan: how a resolved scene at one size is to be computed, as the kernels' inputs. */
#pragma once

#include "deep/reference.h"

typedef enum { VKF_NUMBERS_FP32, VKF_NUMBERS_FP64, VKF_NUMBERS_PERTURBED } VkfNumbers;

/* What the devices offer of fp64. */
typedef enum { VKF_DOUBLES_NONE, VKF_DOUBLES_SLOW, VKF_DOUBLES_FAST } VkfDoubles;

typedef struct {
  VkfNumbers numbers;
  VkfParams params;
  guint32 iterate[VKF_ITERATE_CONSTANTS]; /* those that depend on the device are left to the sampler */
  guint32 shade[VKF_SHADE_CONSTANTS];
  gboolean may_return; /* an orbit can come back inside the escape radius */
  VkfReferenceUse reference;
  int antialias;
  gboolean adaptive;
} VkfPlan;

const char *vkf_numbers_name(VkfNumbers numbers);

/* Fails if the formula cannot be perturbed, and the view is too deep for the device's numbers. */
gboolean vkf_check_depth(const VkfScene *scene, VkfSize size, VkfDoubles doubles, GError **error);

/* The cheapest format that gives a right picture. */
VkfNumbers vkf_choose_numbers(const VkfScene *scene, VkfSize size, VkfDoubles doubles);

/* Plans the iteration, all but the reference orbit. The view and the limit must be resolved. */
void vkf_plan_init(VkfPlan *plan, const VkfScene *scene, VkfSize size, VkfDoubles doubles);

void vkf_plan_use_reference(VkfPlan *plan, const VkfReferenceUse *use);
