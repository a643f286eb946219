#include "explore/animator.h"

#include "explore/worker.h"
#include "movie/video.h"

enum { MOST_PREVIEW_FRAMES = 120, LEAST_MAPPED_FRAMES_A_DECADE = 5 };

struct VkfAnimator {
  VkfSharedDevices *devices;
  void (*listener)(const VkfAnimatorNews *news, void *data);
  void *data;
  VkfWorker *worker;
  GPtrArray *pictures; /* of the preview, so far */
  int frames;          /* that it will have */
};

typedef struct {
  VkfScene *scene;
  VkfMotion motion;
  VkfSize size;
  char *device, *video;
  double fps;
} Request;

typedef struct {
  cairo_surface_t *picture;
  char *remarks;
  gboolean is_over;
  GError *error;
} Result;

static void free_request(void *data) {
  Request *request = data;
  vkf_scene_free(request->scene);
  vkf_motion_clear(&request->motion);
  g_free(request->device);
  g_free(request->video);
  g_free(request);
}

static void free_result(void *data) {
  Result *result = data;
  cairo_surface_destroy(result->picture);
  g_free(result->remarks);
  g_clear_error(&result->error);
  g_free(result);
}

static void post(VkfTask *task, Result result) {
  vkf_task_post(task, g_memdup2(&result, sizeof result));
}

typedef struct {
  VkfTask *task;
  cairo_surface_t *picture;
} Preview;

static gboolean begin_picture(VkfMovieFrame *frame, void *data, G_GNUC_UNUSED GError **error) {
  Preview *preview = data;
  preview->picture =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame->job.size.width, frame->job.size.height);
  frame->job.pixels = VKF_PIXELS_RGBA8;
  frame->job.sink = vkf_surface_add;
  frame->job.sink_data = preview->picture;
  return TRUE;
}

static gboolean post_picture(G_GNUC_UNUSED const VkfMovieFrame *frame, G_GNUC_UNUSED const VkfWatch *watch,
                             void *data, G_GNUC_UNUSED GError **error) {
  Preview *preview = data;
  post(preview->task, (Result){g_steal_pointer(&preview->picture)});
  return TRUE;
}

static char *remarks_on(const VkfMovie *movie) {
  const char *slowness = vkf_movie_slowness(movie);
  g_autofree char *slow =
      slowness ? g_strdup_printf(_("each frame is rendered by itself, since %s"), slowness) : NULL;
  return g_strchomp(g_strconcat(movie->warnings->str, slow, NULL));
}

static gboolean animate(VkfAnimator *self, VkfTask *task, const Request *request, GError **error) {
  const VkfWatch *watch = vkf_task_watch(task);
  VkfVideoSpec spec = {
      .path = request->video, .size = request->size, .fps = request->fps, .cancel = watch->cancel};
  g_autoptr(VkfVideo) video = request->video ? vkf_video_new(&spec, error) : NULL;
  g_autoptr(VkfRenderer) renderer =
      video || !request->video ? vkf_shared_devices_renderer(self->devices, request->device, error) : NULL;
  g_autoptr(VkfMovie) movie =
      renderer ? vkf_movie_new(renderer, request->scene, request->size, &request->motion, watch, error)
               : NULL;
  if (!movie)
    return FALSE;
  post(task, (Result){.remarks = remarks_on(movie)});
  /* Whichever is quicker. */
  if (!video)
    movie->motion.is_fast =
        request->motion.frames > LEAST_MAPPED_FRAMES_A_DECADE * vkf_flight_decades(&movie->flight);
  Preview preview = {task};
  VkfReel reel = {movie, renderer, .last = request->motion.frames - 1,
                  .sink =
                      video ? vkf_video_sink(video) : (VkfFrameSink){begin_picture, post_picture, &preview}};
  gboolean ok = vkf_reel_run(&reel, watch, error) && (!video || vkf_video_finish(video, error));
  cairo_surface_destroy(preview.picture);
  return ok;
}

static void run(VkfTask *task, const void *request, void *data) {
  VkfAnimator *self = data;
  GError *error = NULL;
  if (!animate(self, task, request, &error) && g_error_matches(error, VKF_ERROR, VKF_ERROR_DEVICE_LOST))
    vkf_shared_devices_close(self->devices);
  post(task, (Result){.is_over = TRUE, .error = error});
}

static void hear(const VkfNews *news, void *data) {
  VkfAnimator *self = data;
  Result *result = news->result;
  if (!news->current)
    return;
  if (!result)
    self->listener(&(VkfAnimatorNews){news->phase, news->fraction, news->seconds}, self->data);
  else if (result->picture)
    g_ptr_array_add(self->pictures, g_steal_pointer(&result->picture));
  else
    self->listener(&(VkfAnimatorNews){.remarks = result->remarks, result->is_over, result->error},
                   self->data);
}

VkfAnimator *vkf_animator_new(VkfSharedDevices *devices,
                              void (*listener)(const VkfAnimatorNews *news, void *data), void *data) {
  VkfAnimator *self = g_new(VkfAnimator, 1);
  *self = (VkfAnimator){devices, listener, data,
                        .pictures = g_ptr_array_new_with_free_func((GDestroyNotify)cairo_surface_destroy)};
  self->worker = vkf_worker_new((VkfWorkerRole){run, hear, free_request, free_result, self});
  return self;
}

void vkf_animator_free(VkfAnimator *self) {
  vkf_worker_free(self->worker);
  g_ptr_array_unref(self->pictures);
  g_free(self);
}

void vkf_animator_request(VkfAnimator *self, const VkfAnimation *animation) {
  Request request = {vkf_scene_copy(animation->scene), vkf_motion_copy(animation->motion), animation->size,
                     g_strdup(animation->device),      g_strdup(animation->video),         animation->fps};
  if (!request.video) {
    request.scene->antialias = 1;
    self->frames = request.motion.frames = MIN(request.motion.frames, MOST_PREVIEW_FRAMES);
    g_ptr_array_set_size(self->pictures, 0);
  }
  vkf_worker_request(self->worker, g_memdup2(&request, sizeof request), FALSE);
}

cairo_surface_t *vkf_animator_picture(const VkfAnimator *self, double share) {
  guint count = self->pictures->len;
  return count ? self->pictures
                     ->pdata[(int)count < self->frames ? count - 1 : MIN((guint)(share * count), count - 1)]
               : NULL;
}
