/* Runs the latest request on a thread of its own, with an engine, and cancels those before it. Call it from
 * the thread that runs the default main context; news comes back there. */
#pragma once

#include "kind/engine.h"

typedef struct VkfWorker VkfWorker;
typedef struct VkfTask VkfTask;

typedef struct {
  gboolean current; /* no later request has been made */
  double seconds;   /* since the request */
  void *result;     /* as posted; NULL for a report of progress */
  const VkfPhase *phase;
  double fraction;
} VkfNews;

typedef struct {
  void (*run)(VkfTask *task, const void *request, VkfEngine *engine); /* on the worker's thread */
  void (*hear)(const VkfNews *news, void *data);
  GDestroyNotify free_request, free_result;
  void *data;
} VkfWorkerRole;

/* Takes the engine. */
VkfWorker *vkf_worker_new(VkfWorkerRole role, VkfEngine *engine);

/* Stops, waits, and gives the engine back. No news follows. */
VkfEngine *vkf_worker_finish(VkfWorker *self);

/* The same, but it waits only a moment. A thread that is deep in a compiler is left to clean up after itself.
 */
void vkf_worker_free(VkfWorker *self);

/* Takes the request, and returns at once. A patient one gets a moment for its first result before a newer one
 * cancels it, or dragging would show nothing new. */
void vkf_worker_request(VkfWorker *self, void *request, gboolean patient);

const VkfWatch *vkf_task_watch(const VkfTask *task);

/* Takes the result. */
void vkf_task_post(VkfTask *task, void *result);
