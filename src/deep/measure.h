/* What a run of reference steps does to the stripe average or the trap distance. The skipped points are
 * so close to the reference's that they count as the same. Mirrors visit() in shaders/fractal/readings.glsl.
 */
#pragma once

#include "deep/stepper.h"

typedef struct {
  int kind; /* VKF_MEASURE_*, or none if skips need not carry it */
  int stripes, trap;
} VkfMeasureRule;

/* Stripes: m -> fade m + value. Traps: m -> min(fade m, value). */
typedef struct {
  double value, fade;
} VkfMeasure;

static inline VkfMeasure vkf_measure_none(VkfMeasureRule rule) {
  return (VkfMeasure){rule.kind == VKF_MEASURE_TRAP ? VKF_TRAP_FAR : 0, 1};
}

static inline VkfMeasure vkf_measure_visit(VkfMeasureRule rule, VkfWidePoint z) {
  /* Stripes need only the angle, however small the point. */
  int scale = rule.kind == VKF_MEASURE_STRIPES ? MAX(z.re.e, z.im.e) : 0;
  double x = vkf_wide_at(z.re, scale), y = vkf_wide_at(z.im, scale);
  if (rule.kind == VKF_MEASURE_STRIPES)
    return (VkfMeasure){sin(rule.stripes * atan2(y, x)) * (1 - VKF_STRIPE_FADE), VKF_STRIPE_FADE};
  double radius = sqrt(x * x + y * y);
  double away = rule.trap == VKF_TRAP_POINT  ? radius
                : rule.trap == VKF_TRAP_RING ? fabs(radius - 1)
                                             : fmin(fabs(x), fabs(y)) + 0.01 * radius * radius;
  return (VkfMeasure){fmin(away, VKF_TRAP_FAR), VKF_TRAP_FADE};
}

static inline VkfMeasure vkf_measure_then(VkfMeasureRule rule, VkfMeasure first, VkfMeasure second) {
  double carried = first.value * second.fade;
  return (VkfMeasure){rule.kind == VKF_MEASURE_TRAP ? fmin(carried, second.value) : carried + second.value,
                      fmin(first.fade * second.fade, 1e30)};
}
