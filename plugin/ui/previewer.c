#include "ui/previewer.h"

#include "deep/minibrot.h"
#include "scene/number.h"

#include <math.h>

/* A request's first pass gets this long before a newer one cancels it, or dragging would show nothing new. */
#define GRACE_SECONDS 0.06
/* A pass is preceded by a coarser one if it is expected to take longer than this. */
#define PATIENCE_SECONDS 0.07
#define REPORT_SECONDS 0.1

enum { MOST_ANTIALIAS = 3 };

typedef struct {
  VkfPreviewRequest request; /* owns its scene and device */
  guint serial;
  double start, next_report;
  guint64 samples_before;
  GCancellable *cancel;
  VkfPreviewer *previewer;
} Task;

struct VkfPreviewer {
  void (*listener)(VkfPreviewEvent *event, void *data);
  void *data;
  GThread *thread;
  GSource *delivery;
  GAsyncQueue *events;

  GMutex mutex; /* guards this group */
  GCond wake;
  Task *waiting, *running;
  double grace_until;
  guint serial;
  gboolean stopping;

  /* The thread's own. */
  VkfRenderer *renderer;
  char *device;
  double seconds_a_pixel;
};

typedef struct {
  VkfPreviewEvent event;
  guint serial;
} Letter;

static void free_task(Task *task) {
  if (!task)
    return;
  vkf_scene_free((VkfScene *)task->request.scene);
  g_free((char *)task->request.device);
  g_object_unref(task->cancel);
  g_free(task);
}

static void free_letter(void *data) {
  Letter *letter = data;
  vkf_frame_free(letter->event.frame);
  vkf_scene_free(letter->event.found);
  g_free(letter->event.device);
  g_clear_error(&letter->event.error);
  g_free(letter);
}

static void post(const Task *task, VkfPreviewEvent event) {
  event.seconds = vkf_now() - task->start;
  g_async_queue_push(task->previewer->events, g_memdup2(&(Letter){event, task->serial}, sizeof(Letter)));
  g_source_set_ready_time(task->previewer->delivery, 0);
}

static gboolean deliver(GSource *source, G_GNUC_UNUSED GSourceFunc callback, void *data) {
  VkfPreviewer *self = data;
  g_source_set_ready_time(source, -1);
  for (Letter *letter = g_async_queue_try_pop(self->events); letter;
       letter = g_async_queue_try_pop(self->events)) {
    letter->event.current = letter->serial == self->serial;
    self->listener(&letter->event, self->data);
    free_letter(letter);
  }
  return G_SOURCE_CONTINUE;
}

/* With the mutex held. */
static void cancel_if_stale(VkfPreviewer *self) {
  if (self->running && (self->stopping || (self->waiting && vkf_now() >= self->grace_until)))
    g_cancellable_cancel(self->running->cancel);
}

static void on_progress(VkfPhase phase, double fraction, void *data) {
  Task *task = data;
  g_mutex_lock(&task->previewer->mutex);
  cancel_if_stale(task->previewer);
  g_mutex_unlock(&task->previewer->mutex);
  if (vkf_now() < task->next_report)
    return;
  task->next_report = vkf_now() + REPORT_SECONDS;
  post(task, (VkfPreviewEvent){VKF_PREVIEW_PROGRESS, .phase = phase, .fraction = fraction});
}

static gboolean open_renderer(VkfPreviewer *self, const char *device, GError **error) {
  if (self->renderer && g_strcmp0(device, self->device) == 0)
    return TRUE;
  vkf_renderer_free(self->renderer);
  g_free(self->device);
  self->device = g_strdup(device);
  self->renderer = vkf_renderer_new(&(VkfDeviceChoice){.devices = device}, error);
  return self->renderer != NULL;
}

typedef struct {
  int divisor, antialias;
  VkfRenderFlags flags;
} Pass;

/* Adapts `scene` to the pass. The job shows exactly the final picture's part of the plane. */
static VkfRenderJob job_for(const Task *task, VkfScene *scene, Pass pass) {
  VkfSize full = task->request.full_size, size = task->request.size;
  if (isnan(scene->aspect))
    scene->aspect = (double)full.width / full.height;
  scene->antialias = pass.antialias;
  size = (VkfSize){MAX(size.width / pass.divisor, 1), MAX(size.height / pass.divisor, 1)};
  return (VkfRenderJob){scene, size, .pixels = VKF_PIXELS_RGBA8,
                        .flags = pass.flags | VKF_RENDER_DRAFT | VKF_RENDER_ANY_DEPTH, .sink = vkf_frame_add};
}

static gboolean is_kept(const Task *task, const VkfScene *resolved, Pass pass) {
  g_autoptr(VkfScene) scene = vkf_scene_copy(resolved);
  VkfRenderJob job = job_for(task, scene, pass);
  return (pass.flags & VKF_RENDER_KEEP) && vkf_renderer_has_samples(task->previewer->renderer, &job);
}

static gboolean run_pass(Task *task, const VkfScene *resolved, Pass pass, gboolean final, GError **error) {
  VkfPreviewer *self = task->previewer;
  g_autoptr(VkfScene) scene = vkf_scene_copy(resolved);
  VkfRenderJob job = job_for(task, scene, pass);
  g_autoptr(VkfFrame) frame = job.sink_data = vkf_frame_new(resolved, task->request.full_size, job.size);
  VkfRenderStats before = vkf_renderer_stats(self->renderer);
  if (!vkf_renderer_run(self->renderer, &job, &(VkfWatch){task->cancel, on_progress, task}, error))
    return FALSE;
  VkfRenderStats stats = vkf_renderer_stats(self->renderer);
  if (stats.samples > before.samples)
    self->seconds_a_pixel = (stats.kernels - before.kernels) / (double)(stats.samples - before.samples);
  post(task, (VkfPreviewEvent){VKF_PREVIEW_FRAME, .frame = g_steal_pointer(&frame),
                               .full_resolution = pass.divisor == 1, .final = final,
                               .samples = stats.samples - task->samples_before,
                               .device = g_strdup(stats.devices), .numbers = stats.numbers});
  VKF_LOCK_SCOPE(&self->mutex);
  self->grace_until = 0;
  cancel_if_stale(self);
  return TRUE;
}

static gboolean render(Task *task, GError **error) {
  VkfPreviewer *self = task->previewer;
  const VkfPreviewRequest *request = &task->request;
  task->samples_before = vkf_renderer_stats(self->renderer).samples;
  VkfRenderJob whole = {request->scene, request->full_size, .flags = VKF_RENDER_DRAFT};
  g_autoptr(VkfScene) resolved =
      vkf_renderer_resolve(self->renderer, &whole, &(VkfWatch){task->cancel, on_progress, task}, error);
  if (!resolved)
    return FALSE;
  if (request->one_pass)
    return run_pass(task, resolved, (Pass){1, MIN(resolved->antialias, MOST_ANTIALIAS), 0}, TRUE, error);

  /* The last pass has slopes, so that even turning the relief on needs no iteration. */
  double pixels = (double)request->size.width * request->size.height;
  int affordable = (int)sqrt(VKF_MAX_KEPT_SAMPLES / pixels);
  VkfRenderFlags keep = affordable ? VKF_RENDER_KEEP : 0;
  Pass last = {1, CLAMP(MIN(resolved->antialias, affordable), 1, MOST_ANTIALIAS), keep | VKF_RENDER_SLOPES};
  Pass plain = last.antialias > 1 ? (Pass){1, 1, keep} : last;
  gboolean plain_kept = is_kept(task, resolved, plain), last_kept = is_kept(task, resolved, last);

  for (int divisor = 9; divisor > 1 && !plain_kept && !last_kept; divisor /= 3)
    if (self->seconds_a_pixel * pixels * 9 / (divisor * divisor) > PATIENCE_SECONDS &&
        !run_pass(task, resolved, (Pass){divisor, 1, 0}, FALSE, error))
      return FALSE;
  if (last.antialias > 1 && (plain_kept || !last_kept) && !run_pass(task, resolved, plain, FALSE, error))
    return FALSE;
  return run_pass(task, resolved, last, TRUE, error);
}

static gboolean find_minibrot(Task *task, GError **error) {
  g_autoptr(VkfScene) scene = vkf_scene_copy(task->request.scene);
  guint period = 0;
  vkf_scene_restore_automatic(scene);
  if (!vkf_zoom_to_minibrot(scene, &period, &(VkfWatch){task->cancel, on_progress, task}, error))
    return FALSE;
  post(task, (VkfPreviewEvent){VKF_PREVIEW_MINIBROT, .found = g_steal_pointer(&scene)});
  return TRUE;
}

static Task *next_task(VkfPreviewer *self) {
  VKF_LOCK_SCOPE(&self->mutex);
  g_clear_pointer(&self->running, free_task);
  while (!self->waiting && !self->stopping)
    g_cond_wait(&self->wake, &self->mutex);
  if (!self->stopping)
    self->running = g_steal_pointer(&self->waiting);
  self->grace_until = self->running && !self->running->request.find_minibrot ? vkf_now() + GRACE_SECONDS : 0;
  return self->running;
}

static void *work(void *data) {
  VkfPreviewer *self = data;
  for (Task *task = next_task(self); task; task = next_task(self)) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GError) not_found = NULL;
    if (task->request.find_minibrot && find_minibrot(task, &not_found))
      continue;
    if (open_renderer(self, task->request.device, &error) && render(task, &error) && not_found)
      post(task, (VkfPreviewEvent){VKF_PREVIEW_NO_MINIBROT, .error = g_steal_pointer(&not_found)});
    if (g_error_matches(error, VKF_ERROR, VKF_ERROR_DEVICE_LOST))
      g_clear_pointer(&self->renderer, vkf_renderer_free);
    if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      post(task, (VkfPreviewEvent){VKF_PREVIEW_FAILED, .error = g_steal_pointer(&error)});
  }
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return NULL;
}

VkfPreviewer *vkf_previewer_new(void (*listener)(VkfPreviewEvent *event, void *data), void *data) {
  static const GSourceFuncs delivery = {.dispatch = deliver};
  VkfPreviewer *self = g_new0(VkfPreviewer, 1);
  self->listener = listener;
  self->data = data;
  self->seconds_a_pixel = 1e-6;
  self->events = g_async_queue_new_full(free_letter);
  self->delivery = g_source_new((GSourceFuncs *)&delivery, sizeof(GSource));
  g_source_set_callback(self->delivery, NULL, self, NULL);
  g_source_attach(self->delivery, NULL);
  g_mutex_init(&self->mutex);
  g_cond_init(&self->wake);
  self->thread = g_thread_new("vkf-preview", work, self);
  return self;
}

void vkf_previewer_request(VkfPreviewer *self, const VkfPreviewRequest *request) {
  Task *task = g_new(Task, 1);
  *task = (Task){*request, .start = vkf_now(), .next_report = vkf_now() + REPORT_SECONDS,
                 .cancel = g_cancellable_new(), .previewer = self};
  task->request.scene = vkf_scene_copy(request->scene);
  task->request.device = g_strdup(request->device);
  VKF_LOCK_SCOPE(&self->mutex);
  task->serial = ++self->serial;
  free_task(self->waiting);
  self->waiting = task;
  cancel_if_stale(self);
  g_cond_signal(&self->wake);
}

VkfRenderer *vkf_previewer_finish(VkfPreviewer *self, const char *device) {
  g_mutex_lock(&self->mutex);
  self->stopping = TRUE;
  cancel_if_stale(self);
  g_cond_signal(&self->wake);
  g_mutex_unlock(&self->mutex);
  g_thread_join(self->thread);

  VkfRenderer *renderer = g_strcmp0(device, self->device) == 0 ? g_steal_pointer(&self->renderer) : NULL;
  vkf_renderer_free(self->renderer);
  g_source_destroy(self->delivery);
  g_source_unref(self->delivery);
  g_async_queue_unref(self->events);
  free_task(self->waiting);
  g_cond_clear(&self->wake);
  g_mutex_clear(&self->mutex);
  g_free(self->device);
  g_free(self);
  return renderer;
}

void vkf_previewer_free(VkfPreviewer *self) {
  if (self)
    vkf_renderer_free(vkf_previewer_finish(self, NULL));
}
