/* Iterates batches of samples on one device, in submissions short enough for watchdogs and for Cancel. */
#pragma once

#include "base/watch.h"
#include "gpu/gpu.h"
#include "render/plan.h"

/* A device buffer, and the bytes that it is known to hold. */
typedef struct {
  VkfBuffer *buffer;
  GBytes *contents[2];
} VkfMirror;

/* Uploads one after the other, unless the very same GBytes are there already. Either may be NULL. */
gboolean vkf_mirror_update(VkfMirror *self, VkfGpu *gpu, GBytes *first, GBytes *second, GError **error);
void vkf_mirror_clear(VkfMirror *self);

/* A plan's kernel on the device. */
typedef struct {
  const VkfPlan *plan; /* borrowed */
  VkfKernel *kernel;
  guint32 lanes;
  VkfMirror reference;
} VkfIterator;

typedef struct {
  VkfGpu *gpu;
  guint32 capacity; /* the most samples in one batch of any plan */
  VkfBuffer *queue;
  const VkfPlan *plan;
  VkfIterator outside, inside;
} VkfSampler;

typedef struct {
  VkfBatchPush push;
  guint32 count;
  VkfBuffer *samples, *pixels;
  double *work_left; /* NULL, or in perturbed steps; if that runs out, some samples are left unwritten */
} VkfBatch;

/* A CPU's buffers are the process's own memory, so it takes less when it is one of several `devices`. */
void vkf_sampler_init(VkfSampler *self, VkfGpu *gpu, guint devices);
void vkf_sampler_clear(VkfSampler *self);

gboolean vkf_sampler_use_plan(VkfSampler *self, const VkfPlan *plan, GError **error);

/* The most samples in one batch of the current plan. */
static inline guint32 vkf_sampler_batch_size(const VkfSampler *self) {
  const VkfPlan *largest = self->plan->inside ? self->plan->inside : self->plan;
  return self->capacity / ((largest->entry_texels + VKF_QUEUE_ENTRY_TEXELS) / (VKF_QUEUE_ENTRY_TEXELS + 1));
}

/* Fills the batch's samples. Progress is the share of them that is finished. */
gboolean vkf_sampler_run(VkfSampler *self, const VkfBatch *batch, const VkfWatch *watch, GError **error);
