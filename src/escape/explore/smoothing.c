#include "escape/explore/smoothing.h"

#include "escape/scene/compile.h"
#include "escape/scene/lead.h"

#include <math.h>

#define SEAMLESS_RADIUS 16

gboolean vkf_scene_is_banded(const VkfScene *scene) {
  return vkf_scene_coloring(scene)->value == VKF_VALUE_COUNT || scene->color_steps > 0;
}

static void shift_counts(VkfScene *scene, int steps) {
  if (scene->iterations)
    scene->iterations = MIN(scene->iterations + steps, VKF_MAX_ITERATIONS);
  scene->color_start += steps;
  scene->color_end += steps;
  if (!scene->color_lead)
    return;
  g_autoptr(GArray) marks = vkf_lead_parse(scene->color_lead, NULL);
  for (guint i = 0; i < marks->len; i++)
    g_array_index(marks, VkfMark, i).count += steps;
  g_autofree char *lead = vkf_lead_format(marks);
  vkf_scene_set(scene, "color-lead", lead, NULL);
}

/* With a small escape radius the smooth count of z^p + c has seams. Each step more raises that to the p. */
static void widen_radius(VkfScene *scene) {
  int power = vkf_scene_rule(scene).power, steps = 0;
  double widest = vkf_settings_find(&vkf_scene_settings, "bailout")->max;
  if (!power || scene->levels || scene->color_code || scene->bailout >= SEAMLESS_RADIUS)
    return;
  for (; pow(scene->bailout, power) <= widest; steps++)
    scene->bailout = pow(scene->bailout, power);
  shift_counts(scene, steps);
}

void vkf_scene_make_smooth(VkfScene *scene) {
  scene->color_steps = scene->band_colors = 0;
  if (scene->antialias == 1)
    vkf_scene_set(scene, "antialias", vkf_settings_find(&vkf_scene_settings, "antialias")->initial, NULL);
  if (vkf_scene_coloring(scene)->value != VKF_VALUE_COUNT)
    return;
  vkf_scene_restore_automatic(scene);
  vkf_scene_set(scene, "coloring", "smooth", NULL);
  widen_radius(scene);
}
