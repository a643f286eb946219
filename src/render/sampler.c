/* Samples go through rounds of a bounded number of steps. Those still unfinished after a round are packed
 * into a queue for the next. Each round is cut into slices, sized from the measured rate so that a slice
 * stays short even if every sample in it takes every step. */
#include "render/sampler.h"

#include "base/clock.h"
#include "image/strips.h"

#define SLICE_SECONDS 0.025
#define DIRECT_STEP_WORK 0.125 /* in perturbed steps */
#define FIRST_RATE 2e8         /* steps a second, before any has been measured */

enum {
  DIRECT_BLOCK = 16,
  DEEP_BLOCK = 8,
  FIRST_DIRECT_STEPS = 1024,
  /* Before Mesa 25, lavapipe silently ends all loops after 65,535 trips in one group of eight invocations.
   * A direct round makes one trip a block; a deep round, at worst, eight a step. */
  MOST_DIRECT_STEPS = 1 << 16,
  DEEP_STEPS = 6000,
  /* One GPU invocation is slow by itself. A round must fit in a slice however few of them run. */
  MOST_GPU_STEPS = 1 << 12,
};

static size_t size_of(GBytes *bytes) {
  return bytes ? g_bytes_get_size(bytes) : 0;
}

static void forget_contents(VkfMirror *self) {
  g_clear_pointer(&self->contents[0], g_bytes_unref);
  g_clear_pointer(&self->contents[1], g_bytes_unref);
}

gboolean vkf_mirror_update(VkfMirror *self, VkfGpu *gpu, GBytes *first, GBytes *second, GError **error) {
  if ((!first && !second) || (self->contents[0] == first && self->contents[1] == second))
    return TRUE;
  forget_contents(self);
  if (!vkf_buffer_reserve(gpu, &self->buffer, size_of(first) + size_of(second), error) ||
      (first &&
       !vkf_gpu_upload(gpu, self->buffer, 0, g_bytes_get_data(first, NULL), size_of(first), error)) ||
      (second && !vkf_gpu_upload(gpu, self->buffer, size_of(first), g_bytes_get_data(second, NULL),
                                 size_of(second), error)))
    return FALSE;
  self->contents[0] = first ? g_bytes_ref(first) : NULL;
  self->contents[1] = second ? g_bytes_ref(second) : NULL;
  return TRUE;
}

void vkf_mirror_clear(VkfMirror *self) {
  vkf_buffer_free(self->buffer);
  forget_contents(self);
}

void vkf_sampler_init(VkfSampler *self, VkfGpu *gpu, guint devices) {
  *self = (VkfSampler){.gpu = gpu, .capacity = vkf_gpu_info(gpu)->is_cpu ? (1U << 18) / devices : 1U << 19};
}

void vkf_sampler_clear(VkfSampler *self) {
  vkf_buffer_free(self->queue);
  vkf_mirror_clear(&self->outside.reference);
  vkf_mirror_clear(&self->inside.reference);
  vkf_kernel_release(self->outside.kernel);
  vkf_kernel_release(self->inside.kernel);
  vkf_plan_unref(self->plan);
}

/* A CPU needs several independent orbits to fill its pipelines, where a GPU has other invocations. */
static VkfKernel *choose_kernel(VkfIterator *self, VkfGpu *gpu, GError **error) {
  const VkfPlan *plan = self->plan;
  const VkfDeviceInfo *device = vkf_gpu_info(gpu);
  guint32 constants[VKF_ITERATE_CONSTANTS];
  memcpy(constants, plan->iterate, sizeof constants);
  gboolean deep = plan->numbers == VKF_NUMBERS_PERTURBED;
  gboolean heavy = constants[VKF_CONSTANT_SLOPES] || constants[VKF_CONSTANT_MEASURE] != VKF_MEASURE_NONE;
  gboolean reads_place = constants[VKF_CONSTANT_MEASURE] == VKF_MEASURE_TRIANGLE ||
                         (constants[VKF_CONSTANT_MAPPED] && constants[VKF_CONSTANT_SLOPES]);
  self->lanes = deep || reads_place || !plan->is_tuned || !device->is_cpu ? 1
                : heavy || plan->numbers == VKF_NUMBERS_FP64              ? 2
                                                                          : 4;
  guint32 tuned_block = deep ? DEEP_BLOCK : heavy ? DIRECT_BLOCK / 2 : DIRECT_BLOCK;
  /* Unrolled, a long formula would take seconds to compile. Its blocks decide when it is found interior, so
   * they are the same for all colorings. */
  guint32 typed_block = plan->step_cost > 2 ? 1 : 4;
  constants[VKF_CONSTANT_TEXEL_READS] = (guint32)device->texel_reads;
  constants[VKF_CONSTANT_LANES] = self->lanes;
  constants[VKF_CONSTANT_BLOCK] = plan->is_tuned ? tuned_block : typed_block;
  constants[VKF_CONSTANT_CHECK_EVERY_STEP] = !device->is_cpu || plan->may_return;
  return vkf_gpu_kernel(gpu, plan->spirv, constants, G_N_ELEMENTS(constants), error);
}

static gboolean prepare(VkfIterator *self, VkfGpu *gpu, const VkfPlan *plan, GError **error) {
  self->plan = plan;
  g_clear_pointer(&self->kernel, vkf_kernel_release);
  if (!plan)
    return TRUE;
  const VkfDeviceInfo *device = vkf_gpu_info(gpu);
  size_t size = size_of(plan->table.texels) + size_of(plan->picture);
  if (size_of(plan->picture) > device->max_read_size)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("The trap's picture needs %zu MB, and %s allows %zu MB; use a smaller one"), size >> 20,
                    device->name, device->max_read_size >> 20);
  if (size > device->max_read_size)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("This view's reference orbit of %u steps needs %zu MB, and %s allows %zu MB; use fewer "
                      "iterations"),
                    plan->table.steps, size >> 20, device->name, device->max_read_size >> 20);
  if (!vkf_mirror_update(&self->reference, gpu, plan->table.texels, plan->picture, error))
    return FALSE;
  self->kernel = choose_kernel(self, gpu, error);
  return self->kernel != NULL;
}

static gboolean use_params(VkfSampler *self, const VkfPlan *plan, GError **error) {
  vkf_gpu_set_params(self->gpu, &plan->params, sizeof plan->params);
  return vkf_gpu_run(self->gpu, error);
}

gboolean vkf_sampler_use_plan(VkfSampler *self, const VkfPlan *plan, GError **error) {
  vkf_plan_ref(plan);
  vkf_plan_unref(self->plan);
  self->plan = plan;
  return prepare(&self->outside, self->gpu, plan, error) &&
         prepare(&self->inside, self->gpu, plan->inside, error) && use_params(self, plan, error);
}

static double rate_of(const VkfIterator *self) {
  double measured = vkf_kernel_speed(self->kernel);
  return measured > 0 ? measured : FIRST_RATE / self->plan->step_cost;
}

/* Rounds double in length, so that neither packing nor waiting for neighbors takes much of the time. */
static guint32 round_steps(const VkfIterator *self, VkfGpu *gpu, guint32 done) {
  guint32 shift = self->plan->is_tuned ? 0 : g_bit_storage(self->plan->step_cost);
  if (self->plan->numbers == VKF_NUMBERS_PERTURBED)
    return DEEP_STEPS >> MIN(shift, 5);
  guint32 most = (vkf_gpu_info(gpu)->is_cpu ? MOST_DIRECT_STEPS : MOST_GPU_STEPS) >> MIN(shift, 7);
  guint32 left = (self->plan->params.limit - done + DIRECT_BLOCK - 1) / DIRECT_BLOCK * DIRECT_BLOCK;
  return MIN(MIN(MAX(done, (guint32)FIRST_DIRECT_STEPS >> MIN(shift, 4)), most), left);
}

/* Runs push->first to push->end, and gives the number of samples that the round has queued so far. */
static gboolean run_slice(VkfSampler *self, const VkfIterator *iterator, const VkfBatch *batch,
                          const VkfIteratePush *push, guint32 *queued, GError **error) {
  guint32 per_group = VKF_GROUP_SIZE * iterator->lanes;
  VkfDispatch dispatch = {.kernel = iterator->kernel,
                          .buffers = {batch->samples, batch->pixels, self->queue, iterator->reference.buffer},
                          .push = push,
                          .push_size = sizeof *push,
                          .groups = (push->end - push->first + per_group - 1) / per_group};
  double start = vkf_now();
  size_t kept = push->first == 0 ? 0 : sizeof *queued;
  vkf_gpu_zero(self->gpu, self->queue, kept, VKF_TEXEL_BYTES - kept);
  vkf_gpu_dispatch(self->gpu, &dispatch);
  const guint32 *counters = vkf_gpu_download(self->gpu, self->queue, 0, VKF_TEXEL_BYTES, error);
  if (!counters)
    return FALSE;
  *queued = counters[0];
  /* Small or easy slices are mostly overhead and understate the rate, so only a slow one lowers it. */
  double seconds = fmax(vkf_now() - start, 1e-6), measured = (double)counters[1] * VKF_GROUP_SIZE / seconds;
  vkf_kernel_note_speed(iterator->kernel,
                        fmax(measured, rate_of(iterator) / (seconds > 1.5 * SLICE_SECONDS ? 4 : 1)));
  return TRUE;
}

/* Which samples a round leaves unfinished depends on nothing but the plan, and so neither does this. */
static gboolean spend(const VkfIterator *self, const VkfBatch *batch, double steps) {
  if (batch->work_left)
    *batch->work_left -=
        steps * self->plan->step_cost * (self->plan->numbers == VKF_NUMBERS_PERTURBED ? 1 : DIRECT_STEP_WORK);
  return !batch->work_left || *batch->work_left >= 0;
}

/* It is number `run` of `runs` over the batch. */
static gboolean run_stage(VkfSampler *self, const VkfIterator *iterator, const VkfBatch *batch, guint32 run,
                          guint32 runs, const VkfWatch *watch, GError **error) {
  guint32 half = batch->count * iterator->plan->entry_texels, per_group = VKF_GROUP_SIZE * iterator->lanes;
  if (!vkf_gpu_run(self->gpu, error) ||
      !vkf_buffer_reserve(self->gpu, &self->queue, (1 + 2 * (size_t)half) * VKF_TEXEL_BYTES, error))
    return FALSE;
  VkfIteratePush push = {
      .batch = batch->push, .queue_in = 1 + half, .queue_out = 1, .stage = VKF_STAGE_VALUE + 1 + run - runs};
  for (guint32 pending = batch->count, queued = 0; pending > 0; pending = queued) {
    push.steps = round_steps(iterator, self->gpu, push.done);
    if (!spend(iterator, batch, (double)pending * push.steps))
      break;
    for (push.first = 0; push.first < pending; push.first = push.end) {
      double groups = CLAMP(rate_of(iterator) * SLICE_SECONDS / push.steps / per_group, 2, pending + 2);
      push.end = (guint32)MIN(push.first + (size_t)groups * per_group, pending);
      if (!run_slice(self, iterator, batch, &push, &queued, error) ||
          !vkf_watch_report(watch, &vkf_phase_pixels,
                            (run + 1 - (double)(pending - push.end + queued) / batch->count) / runs, error))
        return FALSE;
    }
    /* The deep kernel only asks whether this is 0. */
    push.done = iterator->plan->numbers == VKF_NUMBERS_PERTURBED ? 1 : push.done + push.steps;
    push.queue_in = push.queue_out;
    push.queue_out = 2 + half - push.queue_in;
  }
  return TRUE;
}

gboolean vkf_sampler_run(VkfSampler *self, const VkfBatch *batch, const VkfWatch *watch, GError **error) {
  const VkfPlan *inside = self->plan->inside;
  if (!inside)
    return run_stage(self, &self->outside, batch, 0, 1, watch, error);
  guint32 runs = 2 + VKF_STAGE_VALUE - inside->first_stage;
  /* A batch that was cancelled may have left the inside's. */
  gboolean ok = use_params(self, self->plan, error) &&
                run_stage(self, &self->outside, batch, 0, runs, watch, error) &&
                use_params(self, inside, error);
  for (guint32 run = 1; ok && run < runs; run++)
    ok = run_stage(self, &self->inside, batch, run, runs, watch, error);
  return ok && use_params(self, self->plan, error);
}
