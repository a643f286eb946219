#include "escape/deep/exact.h"

#include "escape/scene/compile.h"
#include "formula/machine.h"

#include <complex.h>
#include <gio/gio.h>

typedef struct {
  const VkfScene *scene;
  const VkfProgram *program;
  VkfSize size;
  double x, y;   /* the pixel's center */
  guint32 steps; /* to follow it for; a formula's maxit is the scene's limit all the same */
  GCancellable *cancel;
} ExactPixel;

typedef struct {
  VkfMachine machine;
  guint position;
  gboolean has_stopped;
} ExactOrbit;

/* A pass close to a critical point raises the view's size to a power. Only a c that moves keeps it up. */
static mpfr_prec_t bits_for(const VkfScene *scene, const VkfProgram *program) {
  mpfr_prec_t bits = vkf_view_bits(scene);
  if (!program->is_tame)
    return (vkf_scene_is_julia(scene) ? 3 : 2) * bits;
  return scene->julia ? bits * CLAMP(vkf_program_body(program, 0)->degree, 2, VKF_MAX_POWER) : bits;
}

/* `nudge` is from the center, in pixels. */
static void orbit_init(ExactOrbit *self, const ExactPixel *pixel, double complex nudge) {
  *self = (ExactOrbit){.position = 0};
  g_auto(VkfPoint) point;
  vkf_view_point(pixel->scene,
                 vkf_view_place(pixel->scene, pixel->size, pixel->x + creal(nudge), pixel->y + cimag(nudge)),
                 bits_for(pixel->scene, pixel->program), &point);
  vkf_machine_init(&self->machine, pixel->program, bits_for(pixel->scene, pixel->program));
  vkf_machine_start(&self->machine, point.re, point.im);
}

static void orbit_clear(ExactOrbit *self) {
  vkf_machine_clear(&self->machine);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExactOrbit, orbit_clear)

/* FALSE once it has stopped, or overflowed and so never will. */
static gboolean orbit_step(ExactOrbit *self) {
  const VkfProgram *program = self->machine.program;
  const VkfBody *body = vkf_program_body_at(program, self->position);
  self->position = vkf_program_position_after(program, self->position);
  vkf_machine_run(&self->machine, body, VKF_FOR_NEXT);
  vkf_machine_run(&self->machine, body, VKF_FOR_TEST);
  self->has_stopped = mpfr_zero_p(mpc_realref(self->machine.values[body->holds]));
  return !self->has_stopped && vkf_machine_advance(&self->machine, body);
}

static double complex orbit_point(const ExactOrbit *self) {
  VkfWideComplex z = vkf_complex_rounded(vkf_machine_variable(&self->machine, 0));
  return (z.re + I * z.im) * vkf_two_to(MIN(z.e, 500));
}

static gboolean goes_on(const ExactPixel *pixel, guint32 steps) {
  return steps < pixel->steps && !g_cancellable_is_cancelled(pixel->cancel);
}

static guint32 count_at(const ExactPixel *pixel, double complex nudge) {
  g_auto(ExactOrbit) orbit;
  orbit_init(&orbit, pixel, nudge);
  for (guint32 steps = 0; goes_on(pixel, steps); steps++)
    if (!orbit_step(&orbit))
      return orbit.has_stopped ? steps + 1 : 0;
  return 0;
}

/* In chaos, a far smaller nudge moves the orbit just as far in the end, whatever the counts happen to be. */
static gboolean is_chaotic(const ExactPixel *pixel, double complex nudge) {
  const double smaller = 128, least_ratio = 16, noise = 1e-14;
  g_auto(ExactOrbit) center;
  g_auto(ExactOrbit) near;
  g_auto(ExactOrbit) far;
  orbit_init(&center, pixel, 0);
  orbit_init(&near, pixel, nudge / smaller);
  orbit_init(&far, pixel, nudge);
  double near_apart = 0, far_apart = 0;
  for (guint32 steps = 0;
       goes_on(pixel, steps) && orbit_step(&center) && orbit_step(&near) && orbit_step(&far); steps++) {
    double complex z = orbit_point(&center);
    near_apart = fmax(near_apart, cabs(orbit_point(&near) - z) / (1 + cabs(z)));
    far_apart = fmax(far_apart, cabs(orbit_point(&far) - z) / (1 + cabs(z)));
  }
  return near_apart > noise && near_apart * least_ratio > far_apart;
}

double vkf_exact_step_work(const VkfScene *scene) {
  const double of_transcendental = 100;
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  const VkfBody *body = vkf_program_body(program, 0);
  double operations = 2;
  for (guint i = 0; i < body->nodes[VKF_FOR_NEXT]->len; i++) {
    VkfOp op = vkf_program_node(program, g_array_index(body->nodes[VKF_FOR_NEXT], int, i))->op;
    operations += op >= VKF_OP_EXP && op <= VKF_OP_SIN ? of_transcendental
                  : op == VKF_OP_DIVIDE                ? 4
                                                       : op == VKF_OP_MULTIPLY;
  }
  return operations / 3 * pow(1 + (double)bits_for(scene, program) / 512, 1.6);
}

static VkfPixelVerdict judge(const ExactPixel *pixel, guint32 exact, guint32 count) {
  const double reach = 1.0 / 32, golden_angle = 2.39996;
  const int closer_looks = 12;
  const double complex sides[] = {1, I, -1, -I};
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
    if (count_at(pixel, reach * sides[i]) != exact)
      return VKF_PIXEL_UNSTABLE;
  if (count == exact)
    return VKF_PIXEL_EXACT;
  /* Where few counts are likely, five can agree by luck. */
  for (int i = 1; i <= closer_looks; i++)
    if (count_at(pixel, reach * exp2(-i / 2.0) * cexp(I * i * golden_angle)) != exact)
      return VKF_PIXEL_UNSTABLE;
  return is_chaotic(pixel, reach) || is_chaotic(pixel, I * reach) ? VKF_PIXEL_UNSTABLE : VKF_PIXEL_WRONG;
}

static ExactPixel pixel_at(const VkfScene *scene, const VkfProgram *program, VkfSize size, int x, int y,
                           GCancellable *cancel) {
  return (ExactPixel){.scene = scene,
                      .program = program,
                      .size = size,
                      .x = x + 0.5,
                      .y = y + 0.5,
                      .steps = (guint32)scene->iterations,
                      .cancel = cancel};
}

VkfPixelVerdict vkf_exact_judge(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                                GCancellable *cancel) {
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  ExactPixel pixel = pixel_at(scene, program, size, x, y, cancel);
  return judge(&pixel, count_at(&pixel, 0), count);
}

gboolean vkf_exact_is_wrong(const VkfScene *scene, VkfSize size, int x, int y, guint32 count,
                            GCancellable *cancel) {
  const guint64 spare_steps = 100;
  g_autoptr(VkfProgram) program = vkf_scene_program(scene);
  ExactPixel pixel = pixel_at(scene, program, size, x, y, cancel);
  /* An orbit that goes on far beyond its count is wrong wherever it ends. */
  if (count > 0)
    pixel.steps = (guint32)MIN(2 * (guint64)count + spare_steps, pixel.steps);
  guint32 exact = count_at(&pixel, 0);
  return exact != count && judge(&pixel, exact, count) == VKF_PIXEL_WRONG;
}
