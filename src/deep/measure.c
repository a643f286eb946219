#include "deep/measure.h"

#include "fractal/traps.h"

static gboolean takes_least(VkfMeasureRule rule) {
  return rule.kind == VKF_MEASURE_TRAP || rule.kind == VKF_MEASURE_DIP;
}

void vkf_measure_place_trap(const VkfScene *scene, float trap[4]) {
  double angle = scene->trap_angle * G_PI / 180;
  trap[0] = (float)scene->trap_re;
  trap[1] = (float)scene->trap_im;
  trap[2] = (float)(cos(angle) / scene->trap_size);
  trap[3] = (float)(-sin(angle) / scene->trap_size);
}

VkfMeasureRule vkf_measure_rule(const VkfScene *scene) {
  const VkfColoring *coloring = vkf_scene_coloring(scene);
  if (!vkf_coloring_follows_orbit(coloring))
    return (VkfMeasureRule){VKF_MEASURE_NONE};
  VkfMeasureRule rule = {coloring->measure, coloring->has_trap ? scene->trap : scene->stripes,
                         scene->memory ? scene->memory : VKF_USUAL_MEMORY};
  if (coloring->has_trap)
    vkf_measure_place_trap(scene, rule.trap);
  if (rule.kind == VKF_MEASURE_TRIANGLE) {
    rule.c[0] = (float)g_ascii_strtod(vkf_scene_is_julia(scene) ? scene->julia_re : scene->re, NULL);
    rule.c[1] = (float)g_ascii_strtod(vkf_scene_is_julia(scene) ? scene->julia_im : scene->im, NULL);
  }
  return rule;
}

double vkf_measure_fade(VkfMeasureRule rule) {
  return rule.memory ? 1 + (takes_least(rule) ? 1.5 : -1.0) / rule.memory : 1;
}

VkfMeasure vkf_measure_none(VkfMeasureRule rule) {
  return (VkfMeasure){rule.kind == VKF_MEASURE_DIP ? VKF_NO_VALUE : takes_least(rule) ? VKF_TRAP_FAR : 0, 1};
}

static double trap_distance(VkfMeasureRule rule, double x, double y) {
  x -= rule.trap[0];
  y -= rule.trap[1];
  double u = x * rule.trap[2] - y * rule.trap[3], v = x * rule.trap[3] + y * rule.trap[2];
  return fmin(vkf_trap_distance(rule.shape, u, v, u * u + v * v), VKF_TRAP_FAR);
}

static double term_at(VkfMeasureRule rule, VkfWidePoint z) {
  if (rule.kind == VKF_MEASURE_TRIANGLE)
    return vkf_triangle(vkf_wide_at(z.re, 0), vkf_wide_at(z.im, 0), rule.c[0], rule.c[1]);
  /* The others need only the angle, however small the point. */
  int scale = MAX(z.re.e, z.im.e);
  double phase = rule.shape * atan2(vkf_wide_at(z.im, scale), vkf_wide_at(z.re, scale));
  return rule.kind == VKF_MEASURE_STRIPES ? sin(phase) : sqrt(fabs(sin(phase / 2)));
}

VkfMeasure vkf_measure_visit(VkfMeasureRule rule, VkfWidePoint z) {
  double fade = vkf_measure_fade(rule);
  return (VkfMeasure){takes_least(rule) ? trap_distance(rule, vkf_wide_at(z.re, 0), vkf_wide_at(z.im, 0))
                                        : term_at(rule, z) * (1 - fade),
                      fade};
}

VkfMeasure vkf_measure_then(VkfMeasureRule rule, VkfMeasure first, VkfMeasure second) {
  double carried = first.value * second.fade;
  return (VkfMeasure){takes_least(rule) ? fmin(carried, second.value) : carried + second.value,
                      fmin(first.fade * second.fade, 1e30)};
}
