#include "render/palette.h"

#include "image/gradient.h"
#include "image/linear.h"
#include "image/pixels.h"
#include "scene/lead.h"

/* In units of the square root of linear light. */
#define COARSE_CONTRAST 0.04F
#define FINE_CONTRAST 0.08F

/* An n x n grid. Its first four cells are spread like a pinwheel, each in a row and column of its own. */
static void place_subpixels(VkfParams *params, int n) {
  int near = n / 8, far = 3 * n / 8;
  const int few[VKF_FEW_SAMPLES][2] = {
      {far, near}, {n - 1 - near, far}, {n - 1 - far, n - 1 - near}, {near, n - 1 - far}};
  int next = VKF_FEW_SAMPLES;
  for (int cell = 0; cell < n * n; cell++) {
    int x = cell % n, y = cell / n, slot = 0;
    while (slot < VKF_FEW_SAMPLES && (few[slot][0] != x || few[slot][1] != y))
      slot++;
    float *subpixel = params->subpixels[1 + (slot < VKF_FEW_SAMPLES ? slot : next++)];
    subpixel[0] = ((float)x + 0.5F) / (float)n;
    subpixel[1] = ((float)y + 0.5F) / (float)n;
  }
}

static void plan_light(VkfParams *params, const VkfScene *scene) {
  double angle = scene->light_angle * G_PI / 180, height = scene->light_height * G_PI / 180;
  params->light[0] = (float)(cos(angle) * cos(height));
  params->light[1] = (float)(sin(angle) * cos(height) * (scene->flip ? -1 : 1));
  params->light[2] = (float)sin(height);
  params->light[3] = (float)scene->relief;
}

/* The marks below the start, each with the slope to the next. Returns whether there are any. */
static gboolean plan_lead(VkfParams *params, const VkfScene *scene) {
  if (!scene->color_lead || !vkf_coloring_takes_lead(vkf_scene_coloring(scene)))
    return FALSE;
  g_autoptr(GArray) marks = vkf_lead_parse(scene->color_lead, NULL);
  double next_count = scene->color_start, next_position = 0;
  for (guint i = VKF_MAX_MARKS; i-- > 0;) {
    params->marks[i][0] = G_MAXUINT32;
    if (i >= marks->len || g_array_index(marks, VkfMark, i).count >= next_count)
      continue;
    VkfMark mark = g_array_index(marks, VkfMark, i);
    float line[] = {(float)mark.position,
                    (float)((next_position - mark.position) / (next_count - mark.count))};
    params->marks[i][0] = (guint32)mark.count;
    memcpy(&params->marks[i][1], line, sizeof line);
    next_count = mark.count;
    next_position = mark.position;
  }
  return next_count < scene->color_start;
}

void vkf_plan_colors(VkfPlan *plan, const VkfScene *scene, int pixels) {
  plan->shade[VKF_CONSTANT_PIXELS] = (guint32)pixels;
  if (pixels == VKF_PIXELS_COUNTS)
    return;
  plan->antialias = scene->antialias;
  plan->adaptive = scene->adaptive && scene->antialias > 1;
  plan->iterate[VKF_CONSTANT_SLOPES] |= scene->relief > 0;
  plan->shade[VKF_CONSTANT_RELIEF] = scene->relief > 0;
  const VkfColoring *coloring = vkf_scene_coloring(scene);
  plan->shade[VKF_CONSTANT_VALUE] = (guint32)coloring->value;
  plan->shade[VKF_CONSTANT_RAMP] = (guint32)coloring->is_data;
  plan->shade[VKF_CONSTANT_FILAMENTS] = (guint32)coloring->draws_filaments;
  plan->shade[VKF_CONSTANT_TRANSFER] = (guint32)scene->transfer;
  if (vkf_scene_formula(scene)->finds_roots && !coloring->is_data)
    plan->shade[VKF_CONSTANT_ROOT_COLORS] = (guint32)scene->power;

  VkfParams *params = &plan->params;
  params->start_whole = (int)CLAMP(scene->color_start, 0, VKF_MAX_ITERATIONS);
  params->start_rest = (float)(scene->color_start - params->start_whole);
  params->per_period = (float)(1 / scene->period);
  params->cycles = (float)scene->cycles;
  params->offset = (float)scene->offset;
  params->direction = scene->reverse ? -1 : 1;
  params->dither = scene->dither ? 0.96F : 0;
  params->coarse_contrast = COARSE_CONTRAST;
  params->fine_contrast = FINE_CONTRAST;
  vkf_color_to_linear(scene->interior, params->interior);
  plan->shade[VKF_CONSTANT_LEAD] = (guint32)plan_lead(params, scene);
  plan_light(params, scene);
  place_subpixels(params, scene->antialias);
}

const char *vkf_palette_stops(const VkfScene *scene) {
  return vkf_scene_coloring(scene)->is_data ? "0:#000000 1:#ffffff" : scene->gradient_stops;
}

GBytes *vkf_palette_bake(const char *stops) {
  g_autoptr(VkfGradient) gradient = vkf_gradient_parse(stops, NULL);
  float(*colors)[4] = g_malloc_n(VKF_GRADIENT_CELLS + 1, sizeof *colors);
  for (int i = 0; i <= VKF_GRADIENT_CELLS; i++)
    vkf_color_to_linear(vkf_gradient_at(gradient, MIN((double)i / VKF_GRADIENT_CELLS, 1 - 1e-9)), colors[i]);
  return g_bytes_new_take(colors, (VKF_GRADIENT_CELLS + 1) * sizeof *colors);
}
