#include "render/plan.h"

#include "render/palette.h"

static void pack_point(uint32_t bits[4], VkfNumbers numbers, double re, double im) {
  double doubles[2] = {re, im};
  float floats[4] = {(float)re, (float)im, (float)(re - (float)re), (float)(im - (float)im)};
  memcpy(bits, numbers == VKF_NUMBERS_FP64 ? (void *)doubles : (void *)floats, sizeof doubles);
}

static void plan_view(VkfPlan *plan, const VkfScene *scene, VkfSize size) {
  VkfParams *params = &plan->params;
  MPFR_DECL_INIT(height, 64);
  mpfr_set_str(height, scene->zoom, 10, MPFR_RNDN);
  mpfr_ui_div(height, 4, height, MPFR_RNDN);
  VkfWide wide_height = vkf_wide_from_mpfr(height);
  params->height = (float)wide_height.m;
  params->height_exponent = wide_height.e;

  VkfMatrix shape = vkf_view_shape(scene);
  VkfPlace pitch = vkf_view_pixel_pitch(scene, size);
  memcpy(params->shape, (float[]){(float)shape.xx, (float)shape.yx, (float)shape.xy, (float)shape.yy},
         sizeof params->shape);
  params->pixel_pitch[0] = (float)pitch.u;
  params->pixel_pitch[1] = (float)pitch.v;
  params->half_width = (float)size.width / 2;
  params->half_height = (float)size.height / 2;

  double scale = vkf_wide_at(wide_height, 0);
  pack_point(params->per_u, plan->numbers, shape.xx * scale, shape.yx * scale);
  pack_point(params->per_v, plan->numbers, shape.xy * scale, shape.yy * scale);
  pack_point(params->center, plan->numbers, g_ascii_strtod(scene->re, NULL), g_ascii_strtod(scene->im, NULL));
  params->subpixels[0][0] = params->subpixels[0][1] = 0.5F;
}

static void plan_iteration(VkfPlan *plan, const VkfScene *scene, VkfSize size) {
  VkfParams *params = &plan->params;
  double c_re = g_ascii_strtod(scene->julia_re, NULL), c_im = g_ascii_strtod(scene->julia_im, NULL);
  pack_point(params->julia_c, plan->numbers, c_re, c_im);
  const VkfFormula *formula = vkf_scene_formula(scene);
  pack_point(params->start, plan->numbers, formula->start, 0);
  pack_point(params->q, plan->numbers, scene->phoenix_re, scene->phoenix_im);
  plan->may_return = formula->may_return || (scene->julia && hypot(c_re, c_im) > scene->bailout * 0.99);
  params->limit = (guint32)scene->iterations;
  params->bailout = (float)scene->bailout;
  params->stripes = (guint32)scene->stripes;

  /* Both interior tests must outlast slow escapes near parabolic points. There an orbit moves by at least
   * its distance from the set each step, or in a Julia set by 1/n^2, and its derivative falls no faster than
   * 1/n^2. */
  double log2_tolerance = vkf_log2_pixel(scene, size) - 10;
  if (vkf_scene_is_julia(scene))
    log2_tolerance = fmin(log2_tolerance - 10, -10 - 2 * log2(scene->iterations));
  params->cycle_tolerance = (float)exp2(fmax(log2_tolerance, -100));
  params->interior_exponent = (int)floor(-2 * (10 + 2 * log2(scene->iterations)) / (scene->power - 1));

  const VkfColoring *coloring = vkf_scene_coloring(scene);
  plan->iterate[VKF_CONSTANT_POWER] = (guint32)(formula->degree ? formula->degree : scene->power);
  plan->iterate[VKF_CONSTANT_FOLDS] = formula->folds;
  plan->iterate[VKF_CONSTANT_STEP] = formula->kernel_case;
  plan->iterate[VKF_CONSTANT_NEEDS] = formula->needs;
  plan->iterate[VKF_CONSTANT_ROOTS] = formula->finds_roots ? (guint32)scene->power : 2;
  plan->iterate[VKF_CONSTANT_JULIA] = (guint32)vkf_scene_is_julia(scene);
  plan->iterate[VKF_CONSTANT_SLOPES] = (guint32)coloring->needs_slopes;
  plan->iterate[VKF_CONSTANT_MEASURE] = (guint32)coloring->measure;
  plan->iterate[VKF_CONSTANT_TRAP] = coloring->measure == VKF_MEASURE_TRAP ? (guint32)scene->trap : 0;
}

static void plan_reference(VkfPlan *plan, const VkfReferenceUse *use) {
  plan->table = use->table;
  if (use->table.texels)
    g_bytes_ref(use->table.texels);
  plan->params.first_point = use->table.first_point;
  plan->params.critical_point = use->table.critical_point;
  plan->params.pixel_pitch[2] = (float)use->center.u;
  plan->params.pixel_pitch[3] = (float)use->center.v;
}

const VkfPlan *vkf_plan_new(const VkfPlanParts *parts) {
  VkfPlan *self = g_atomic_rc_box_new(VkfPlan);
  *self = (VkfPlan){parts->size, parts->pixels, parts->numbers, .antialias = 1};
  plan_view(self, parts->scene, parts->size);
  plan_iteration(self, parts->scene, parts->size);
  plan_reference(self, &parts->reference);
  vkf_plan_colors(self, parts->scene, parts->pixels);
  self->iterate[VKF_CONSTANT_SLOPES] |= parts->with_slopes != FALSE;
  self->palette = parts->palette ? g_bytes_ref(parts->palette) : NULL;
  return self;
}

const VkfPlan *vkf_plan_ref(const VkfPlan *self) {
  return g_atomic_rc_box_acquire((void *)self);
}

static void clear(void *data) {
  VkfPlan *self = data;
  g_bytes_unref(self->table.texels);
  g_bytes_unref(self->palette);
}

void vkf_plan_unref(const VkfPlan *self) {
  if (self)
    g_atomic_rc_box_release_full((void *)self, clear);
}
