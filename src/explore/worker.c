#include "explore/worker.h"

#include "base/clock.h"
#include "base/lock.h"

#include <gio/gio.h>
#include <mpfr.h>

#define GRACE_SECONDS 0.06
#define REPORT_SECONDS 0.1
#define PARTING_SECONDS 0.5

struct VkfTask {
  VkfWorker *worker;
  void *request;
  guint serial;
  gboolean patient;
  double start, next_report;
  VkfWatch watch;
};

/* Reference-counted: by its owner, and by its thread. */
struct VkfWorker {
  VkfWorkerRole role;
  VkfEngine *engine;
  GThread *thread;
  GSource *delivery;
  GAsyncQueue *letters;

  GMutex mutex; /* guards the rest */
  GCond wake;
  VkfTask *waiting, *running;
  double grace_until;
  guint serial;
  gboolean stopping, has_stopped;
};

typedef struct {
  VkfNews news;
  guint serial;
  GDestroyNotify free_result;
} Letter;

static void free_task(VkfTask *task) {
  if (!task)
    return;
  task->worker->role.free_request(task->request);
  g_object_unref(task->watch.cancel);
  g_free(task);
}

static void free_letter(void *data) {
  Letter *letter = data;
  g_clear_pointer(&letter->news.result, letter->free_result);
  g_free(letter);
}

static void send(const VkfTask *task, VkfNews news) {
  VkfWorker *self = task->worker;
  news.seconds = vkf_now() - task->start;
  g_async_queue_push(self->letters,
                     g_memdup2(&(Letter){news, task->serial, self->role.free_result}, sizeof(Letter)));
  g_source_set_ready_time(self->delivery, 0);
}

static gboolean deliver(GSource *source, G_GNUC_UNUSED GSourceFunc callback, void *data) {
  VkfWorker *self = data;
  g_source_set_ready_time(source, -1);
  for (Letter *letter = g_async_queue_try_pop(self->letters); letter;
       letter = g_async_queue_try_pop(self->letters)) {
    letter->news.current = letter->serial == self->serial;
    self->role.hear(&letter->news, self->role.data);
    free_letter(letter);
  }
  return G_SOURCE_CONTINUE;
}

/* With the mutex held. */
static void cancel_if_stale(VkfWorker *self) {
  if (self->running && (self->stopping || (self->waiting && vkf_now() >= self->grace_until)))
    g_cancellable_cancel(self->running->watch.cancel);
}

static void on_progress(const VkfPhase *phase, double fraction, void *data) {
  VkfTask *task = data;
  g_mutex_lock(&task->worker->mutex);
  cancel_if_stale(task->worker);
  g_mutex_unlock(&task->worker->mutex);
  if (vkf_now() < task->next_report)
    return;
  task->next_report = vkf_now() + REPORT_SECONDS;
  send(task, (VkfNews){.phase = phase, .fraction = fraction});
}

const VkfWatch *vkf_task_watch(const VkfTask *task) {
  return &task->watch;
}

void vkf_task_post(VkfTask *task, void *result) {
  send(task, (VkfNews){.result = result});
  VKF_LOCK_SCOPE(&task->worker->mutex);
  task->worker->grace_until = 0;
  cancel_if_stale(task->worker);
}

static VkfTask *next_task(VkfWorker *self) {
  VKF_LOCK_SCOPE(&self->mutex);
  g_clear_pointer(&self->running, free_task);
  while (!self->waiting && !self->stopping)
    g_cond_wait(&self->wake, &self->mutex);
  if (!self->stopping)
    self->running = g_steal_pointer(&self->waiting);
  self->grace_until = self->running && self->running->patient ? vkf_now() + GRACE_SECONDS : 0;
  return self->running;
}

static void clear(void *data) {
  VkfWorker *self = data;
  g_source_unref(self->delivery);
  g_async_queue_unref(self->letters);
  free_task(self->waiting);
  vkf_engine_free(self->engine);
  g_cond_clear(&self->wake);
  g_mutex_clear(&self->mutex);
}

static void *work(void *data) {
  VkfWorker *self = data;
  for (VkfTask *task = next_task(self); task; task = next_task(self))
    self->role.run(task, task->request, self->engine);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  g_mutex_lock(&self->mutex);
  self->has_stopped = TRUE;
  g_cond_signal(&self->wake);
  g_mutex_unlock(&self->mutex);
  g_atomic_rc_box_release_full(self, clear);
  return NULL;
}

VkfWorker *vkf_worker_new(VkfWorkerRole role, VkfEngine *engine) {
  static const GSourceFuncs delivery = {.dispatch = deliver};
  VkfWorker *self = g_atomic_rc_box_new0(VkfWorker);
  self->engine = engine;
  self->role = role;
  self->letters = g_async_queue_new_full(free_letter);
  self->delivery = g_source_new((GSourceFuncs *)&delivery, sizeof(GSource));
  g_source_set_callback(self->delivery, NULL, self, NULL);
  g_source_attach(self->delivery, NULL);
  g_mutex_init(&self->mutex);
  g_cond_init(&self->wake);
  self->thread = g_thread_new("vkf-preview", work, g_atomic_rc_box_acquire(self));
  return self;
}

void vkf_worker_request(VkfWorker *self, void *request, gboolean patient) {
  VkfTask *task = g_new(VkfTask, 1);
  *task = (VkfTask){.worker = self,
                    .request = request,
                    .patient = patient,
                    .start = vkf_now(),
                    .next_report = vkf_now() + REPORT_SECONDS,
                    .watch = {g_cancellable_new(), on_progress, task}};
  VKF_LOCK_SCOPE(&self->mutex);
  task->serial = ++self->serial;
  free_task(self->waiting);
  self->waiting = task;
  cancel_if_stale(self);
  g_cond_signal(&self->wake);
}

/* Returns whether the thread has ended within these seconds. */
static gboolean stop(VkfWorker *self, double seconds) {
  g_source_destroy(self->delivery);
  gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
  VKF_LOCK_SCOPE(&self->mutex);
  self->stopping = TRUE;
  cancel_if_stale(self);
  g_cond_signal(&self->wake);
  while (!self->has_stopped && g_cond_wait_until(&self->wake, &self->mutex, deadline))
    continue;
  return self->has_stopped;
}

VkfEngine *vkf_worker_finish(VkfWorker *self) {
  stop(self, 0);
  g_thread_join(self->thread);
  VkfEngine *engine = g_steal_pointer(&self->engine);
  g_atomic_rc_box_release_full(self, clear);
  return engine;
}

void vkf_worker_free(VkfWorker *self) {
  if (stop(self, PARTING_SECONDS))
    g_thread_join(self->thread);
  else
    g_thread_unref(self->thread);
  g_atomic_rc_box_release_full(self, clear);
}
