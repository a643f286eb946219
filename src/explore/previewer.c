#include "explore/previewer.h"

#include "escape/deep/search/minibrot.h"
#include "escape/deep/search/start.h"
#include "escape/deep/search/unskew.h"
#include "explore/worker.h"

#include <math.h>

/* A pass is preceded by a coarser one if it is expected to take longer than this. */
#define PATIENCE_SECONDS 0.07

enum { MOST_ANTIALIAS = 3 };

struct VkfPreviewer {
  void (*listener)(VkfPreviewEvent *event, void *data);
  void *data;
  VkfSharedDevices *devices;
  VkfWorker *worker;

  /* The worker thread's own. */
  VkfRenderer *renderer;
  char *device;
  double seconds_a_pixel;
};

typedef struct {
  VkfPreviewer *previewer;
  VkfTask *handle;
  VkfPreviewRequest request;
  guint64 samples_before;
  char *warning;
} Task;

static void free_request(void *data) {
  VkfPreviewRequest *request = data;
  vkf_scene_free((VkfScene *)request->scene);
  g_free((char *)request->device);
  g_free(request);
}

static void free_event(void *data) {
  VkfPreviewEvent *event = data;
  vkf_frame_free(event->frame);
  vkf_scene_free(event->found);
  g_free(event->device);
  g_free(event->warning);
  g_free(event->start);
  g_free(event->better_code);
  g_clear_error(&event->error);
  g_free(event);
}

static void post(const Task *task, VkfPreviewEvent event) {
  vkf_task_post(task->handle, g_memdup2(&event, sizeof event));
}

static void hear(const VkfNews *news, void *data) {
  const VkfPreviewer *self = data;
  VkfPreviewEvent progress = {VKF_PREVIEW_PROGRESS, .phase = news->phase, .fraction = news->fraction};
  VkfPreviewEvent *event = news->result ? news->result : &progress;
  event->current = news->current;
  event->seconds = news->seconds;
  self->listener(event, self->data);
}

static gboolean open_renderer(VkfPreviewer *self, const char *device, GError **error) {
  if (self->renderer && g_strcmp0(device, self->device) == 0)
    return TRUE;
  vkf_renderer_free(self->renderer);
  g_free(self->device);
  self->device = g_strdup(device);
  self->renderer = vkf_shared_devices_renderer(self->devices, device, error);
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
  return (VkfRenderJob){scene, size, .pixels = VKF_PIXELS_RGBA8, .flags = pass.flags | VKF_RENDER_DRAFT,
                        .sink = vkf_surface_add};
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
  g_autoptr(VkfFrame) frame = vkf_frame_new(resolved, task->request.full_size, job.size);
  job.sink_data = frame->surface;
  VkfRenderStats before = vkf_renderer_stats(self->renderer);
  if (!vkf_renderer_run(self->renderer, &job, vkf_task_watch(task->handle), error))
    return FALSE;
  VkfRenderStats stats = vkf_renderer_stats(self->renderer);
  if (stats.samples > before.samples)
    self->seconds_a_pixel = (stats.kernels - before.kernels) / (double)(stats.samples - before.samples);
  post(task,
       (VkfPreviewEvent){VKF_PREVIEW_FRAME, .frame = g_steal_pointer(&frame),
                         .full_resolution = pass.divisor == 1, .final = final,
                         .samples = stats.samples - task->samples_before, .device = g_strdup(stats.devices),
                         .numbers = stats.numbers, .warning = g_strdup(task->warning)});
  return TRUE;
}

static gboolean render(Task *task, GError **error) {
  VkfPreviewer *self = task->previewer;
  const VkfPreviewRequest *request = &task->request;
  task->samples_before = vkf_renderer_stats(self->renderer).samples;
  VkfRenderJob whole = {request->scene, request->full_size, .flags = VKF_RENDER_DRAFT};
  g_autoptr(VkfScene) resolved =
      vkf_renderer_resolve(self->renderer, &whole, vkf_task_watch(task->handle), error);
  if (!resolved)
    return FALSE;
  g_autofree char *warning = g_strdup(vkf_renderer_warning(self->renderer));
  task->warning = warning;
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

static gboolean find_minibrot(VkfScene *scene, const VkfWatch *watch, GError **error) {
  guint period = 0;
  return vkf_zoom_to_minibrot(scene, &period, watch, error) &&
         vkf_scene_set(scene, "iterations", "auto", error);
}

static gboolean find_unskewed(VkfScene *scene, const VkfWatch *watch, GError **error) {
  g_autoptr(VkfScene) before = vkf_scene_copy(scene);
  if (!vkf_unskew(scene, watch, error))
    return FALSE;
  gboolean stays_round = before->stretch == 1 && scene->stretch == 1;
  return (!stays_round && vkf_scene_changes(before, scene)) ||
         vkf_fail(error, VKF_ERROR_INPUT, _("The shapes at the center of this view are not skewed."));
}

static gboolean search(const Task *task, GError **error) {
  g_autoptr(VkfScene) scene = vkf_scene_copy(task->request.scene);
  const VkfWatch *watch = vkf_task_watch(task->handle);
  vkf_scene_restore_automatic(scene);
  if (!(task->request.search == VKF_SEARCH_MINIBROT ? find_minibrot(scene, watch, error)
                                                    : find_unskewed(scene, watch, error)))
    return FALSE;
  post(task, (VkfPreviewEvent){VKF_PREVIEW_FOUND, .found = g_steal_pointer(&scene)});
  return TRUE;
}

static void advise(const Task *task) {
  VkfPreviewEvent event = {VKF_PREVIEW_BETTER_START};
  event.better_code = vkf_code_with_better_start(task->request.scene, &event.start);
  if (event.better_code)
    post(task, event);
}

static void run(VkfTask *handle, const void *request, void *data) {
  VkfPreviewer *self = data;
  Task task = {self, handle, *(const VkfPreviewRequest *)request};
  g_autoptr(GError) error = NULL;
  g_autoptr(GError) not_found = NULL;
  if (task.request.search && search(&task, &not_found))
    return;
  if (!task.request.one_pass)
    advise(&task);
  if (open_renderer(self, task.request.device, &error) && render(&task, &error) && not_found)
    post(&task, (VkfPreviewEvent){VKF_PREVIEW_NOT_FOUND, .error = g_steal_pointer(&not_found)});
  if (g_error_matches(error, VKF_ERROR, VKF_ERROR_DEVICE_LOST)) {
    g_clear_pointer(&self->renderer, vkf_renderer_free);
    vkf_shared_devices_close(self->devices);
  }
  if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    post(&task, (VkfPreviewEvent){VKF_PREVIEW_FAILED, .error = g_steal_pointer(&error)});
}

VkfPreviewer *vkf_previewer_new(VkfSharedDevices *devices,
                                void (*listener)(VkfPreviewEvent *event, void *data), void *data) {
  VkfPreviewer *self = g_new(VkfPreviewer, 1);
  *self = (VkfPreviewer){listener, data, devices, .seconds_a_pixel = 1e-6};
  self->worker = vkf_worker_new((VkfWorkerRole){run, hear, free_request, free_event, self});
  return self;
}

void vkf_previewer_request(VkfPreviewer *self, const VkfPreviewRequest *request) {
  VkfPreviewRequest *copy = g_memdup2(request, sizeof *request);
  copy->scene = vkf_scene_copy(request->scene);
  copy->device = g_strdup(request->device);
  vkf_worker_request(self->worker, copy, !request->search);
}

VkfRenderer *vkf_previewer_finish(VkfPreviewer *self, const char *device) {
  vkf_worker_free(self->worker);
  VkfRenderer *renderer = g_strcmp0(device, self->device) == 0 ? g_steal_pointer(&self->renderer) : NULL;
  vkf_renderer_free(self->renderer);
  g_free(self->device);
  g_free(self);
  return renderer;
}

void vkf_previewer_free(VkfPreviewer *self) {
  if (self)
    vkf_renderer_free(vkf_previewer_finish(self, NULL));
}
