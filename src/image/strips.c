#include "image/strips.h"

#include "base/lock.h"
#include "base/memory.h"

#include <gio/gio.h>

const VkfPhase vkf_phase_pixels = {N_("Rendering")};

enum {
  MOST_STRIP_BYTES = 32 << 20,
  MOST_WINDOW_BYTES = 2 * MOST_STRIP_BYTES,
  MOST_TILE_SIDE = 1 << 15,
  /* With several workers: enough tiles to share, though not so small that starting them takes the time. */
  TILES_A_WORKER = 6,
  LEAST_TILE_PIXELS = 1 << 14,
  REPORT_MICROSECONDS = 20000,
  IDLE = -1,
};

typedef struct {
  guint8 *pixels;
  int tiles_done;
} Strip;

typedef struct Crew Crew;

typedef struct {
  Crew *crew;
  guint index;
  GThread *thread;
  GCancellable *stop; /* for its tile */
  int tile;           /* IDLE once another worker has finished it */
  double tile_fraction;
} Worker;

struct Crew {
  const VkfStripJob *job;
  int tile_width, strip_height, columns, strip_count;
  int window; /* strips that may be in memory at once */

  GMutex mutex; /* guards the rest */
  GCond changed;
  gboolean stopping;
  Strip *strips;
  Worker *workers;
  int next_tile, tiles_done, strips_delivered;
  GQueue spare;     /* the memory of delivered strips, which each thread's malloc would hoard */
  GQueue abandoned; /* tiles whose worker failed */
  guint workers_left;
  GError *error;
};

static void lay_out(Crew *self) {
  const VkfStripJob *job = self->job;
  int width = job->region.width, capacity = (int)job->tile_pixels;
  double share =
      (double)width * job->region.height / (job->workers * (job->devices == 1 ? 1 : TILES_A_WORKER));
  if (job->workers > 1)
    capacity = (int)MIN(capacity, MAX(share, LEAST_TILE_PIXELS));
  int rows =
      MAX(MIN(capacity / (width + 2) - 2, MOST_TILE_SIDE) / VKF_GIMP_TILE_ROWS, 1) * VKF_GIMP_TILE_ROWS;
  size_t row_bytes = (size_t)width * job->pixel_bytes;
  while ((size_t)rows * row_bytes > MOST_STRIP_BYTES)
    rows /= 2;
  self->strip_height = MIN(rows, job->region.height);
  self->strip_count = vkf_divide_up(job->region.height, self->strip_height);
  self->columns = vkf_divide_up(width, MIN(capacity / (self->strip_height + 2) - 2, MOST_TILE_SIDE));
  self->tile_width = vkf_divide_up(width, self->columns);
  self->columns = vkf_divide_up(width, self->tile_width);
  /* The farther the fast workers may run ahead, the slower a worker can be and still be of use. */
  self->window = job->devices > 1 ? (int)(MOST_WINDOW_BYTES / ((size_t)rows * row_bytes))
                                  : 1 + vkf_divide_up((int)job->workers, self->columns);
}

static size_t strip_bytes(const Crew *self) {
  return (size_t)self->strip_height * (size_t)self->job->region.width * self->job->pixel_bytes;
}

static VkfRect strip_rect(const Crew *self, int strip) {
  VkfRect region = self->job->region;
  int top = strip * self->strip_height;
  return (VkfRect){.x = region.x,
                   .y = region.y + top,
                   .width = region.width,
                   .height = MIN(self->strip_height, region.height - top)};
}

static VkfRect tile_rect(const Crew *self, int tile) {
  VkfRect rect = strip_rect(self, tile / self->columns);
  int left = tile % self->columns * self->tile_width;
  return (VkfRect){.x = rect.x + left,
                   .y = rect.y,
                   .width = MIN(self->tile_width, rect.width - left),
                   .height = rect.height};
}

/* With the mutex held, as for all up to `work`. */
static guint workers_on(const Crew *self, int tile) {
  guint count = 0;
  for (guint i = 0; i < self->job->workers; i++)
    count += self->workers[i].tile == tile;
  return count;
}

/* Of the tiles being painted, the earliest among those with the fewest workers. Only for an idle device. */
static int tile_to_race_for(const Crew *self, const Worker *worker) {
  int best = IDLE;
  guint devices = self->job->devices;
  for (guint i = 0; devices > 1 && i < self->job->workers; i++) {
    int tile = self->workers[i].tile;
    if (tile != IDLE && i % devices == worker->index % devices)
      return IDLE;
    if (tile != IDLE && (best == IDLE || workers_on(self, tile) < workers_on(self, best) ||
                         (workers_on(self, tile) == workers_on(self, best) && tile < best)))
      best = tile;
  }
  return best;
}

static int next_tile(Crew *self, const Worker *worker) {
  if (self->abandoned.length > 0)
    return GPOINTER_TO_INT(g_queue_pop_head(&self->abandoned));
  int strip = self->next_tile / self->columns;
  if (strip >= MIN(self->strip_count, self->strips_delivered + self->window))
    return tile_to_race_for(self, worker);
  if (!self->strips[strip].pixels)
    self->strips[strip].pixels = g_queue_pop_head(&self->spare);
  if (!self->strips[strip].pixels)
    self->strips[strip].pixels = g_try_malloc(strip_bytes(self));
  /* Without more memory, the next strip waits for that of an earlier one. */
  return self->strips[strip].pixels ? self->next_tile++ : tile_to_race_for(self, worker);
}

static void call_off(Crew *self, int tile) {
  for (Worker *worker = self->workers; worker < self->workers + self->job->workers; worker++)
    if (worker->tile == tile || self->stopping) {
      worker->tile = IDLE;
      g_cancellable_cancel(worker->stop);
    }
}

static void store_tile(Crew *self, int tile, const guint8 *from) {
  const VkfStripJob *job = self->job;
  VkfRect rect = tile_rect(self, tile);
  Strip *strip = &self->strips[tile / self->columns];
  guint8 *to = strip->pixels + (size_t)(rect.x - job->region.x) * job->pixel_bytes;
  size_t tile_row = (size_t)rect.width * job->pixel_bytes,
         strip_row = (size_t)job->region.width * job->pixel_bytes;
  for (size_t row = 0; row < (size_t)rect.height; row++)
    memcpy(to + row * strip_row, from + row * tile_row, tile_row);
  strip->tiles_done++;
  self->tiles_done++;
  call_off(self, tile);
}

/* Takes the error, if there is one. Returns whether the worker can go on. */
static gboolean hand_in(Worker *worker, const void *pixels, GError *error) {
  Crew *self = worker->crew;
  int tile = worker->tile;
  worker->tile = IDLE;
  worker->tile_fraction = 0;
  g_cond_broadcast(&self->changed);
  if (pixels && tile != IDLE)
    store_tile(self, tile, pixels);
  if (pixels || g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_clear_error(&error);
    return TRUE;
  }
  if (tile != IDLE && workers_on(self, tile) == 0)
    g_queue_push_tail(&self->abandoned, GINT_TO_POINTER(tile));
  g_clear_error(&self->error);
  self->error = error;
  self->workers_left--;
  return FALSE;
}

static void note_progress(G_GNUC_UNUSED const VkfPhase *phase, double fraction, void *data) {
  Worker *worker = data;
  VKF_LOCK_SCOPE(&worker->crew->mutex);
  worker->tile_fraction = fraction;
}

static void *work(void *data) {
  Worker *worker = data;
  Crew *self = worker->crew;
  const VkfStripJob *job = self->job;
  VKF_LOCK_SCOPE(&self->mutex);
  for (gboolean able = TRUE; able && !self->stopping;) {
    worker->tile = next_tile(self, worker);
    if (worker->tile == IDLE) {
      g_cond_wait(&self->changed, &self->mutex);
      continue;
    }
    g_cancellable_reset(worker->stop);
    VkfRect rect = tile_rect(self, worker->tile);
    g_mutex_unlock(&self->mutex);
    GError *error = NULL;
    const void *pixels = job->paint(worker->index, rect, &(VkfWatch){worker->stop, note_progress, worker},
                                    job->paint_data, &error);
    g_mutex_lock(&self->mutex);
    able = hand_in(worker, pixels, error);
  }
  return NULL;
}

static gboolean wait_for_strip(Crew *self, int strip, const VkfWatch *watch, GError **error) {
  for (gboolean ready = FALSE; !ready;) {
    g_mutex_lock(&self->mutex);
    self->strips_delivered = strip;
    g_cond_broadcast(&self->changed);
    if (self->strips[strip].tiles_done < self->columns && self->workers_left > 0)
      g_cond_wait_until(&self->changed, &self->mutex, g_get_monotonic_time() + REPORT_MICROSECONDS);
    ready = self->strips[strip].tiles_done == self->columns;
    GError *failure = !ready && self->workers_left == 0 ? g_steal_pointer(&self->error) : NULL;
    double tiles = self->tiles_done;
    for (const Worker *worker = self->workers; worker < self->workers + self->job->workers; worker++)
      tiles += worker->tile == IDLE ? 0 : worker->tile_fraction / workers_on(self, worker->tile);
    g_mutex_unlock(&self->mutex);

    if (failure) {
      g_propagate_error(error, failure);
      return FALSE;
    }
    if (!vkf_watch_report(watch, &vkf_phase_pixels, tiles / self->columns / self->strip_count, error))
      return FALSE;
  }
  return TRUE;
}

static void stop(G_GNUC_UNUSED GCancellable *cancel, void *data) {
  Crew *self = data;
  VKF_LOCK_SCOPE(&self->mutex);
  self->stopping = TRUE;
  call_off(self, IDLE);
  g_cond_broadcast(&self->changed);
}

static gboolean start_workers(Crew *self, GError **error) {
  for (Worker *worker = self->workers; worker < self->workers + self->job->workers; worker++) {
    worker->thread = g_thread_try_new("vkf-device", work, worker, NULL);
    if (!worker->thread)
      return vkf_fail(error, VKF_ERROR_FAILED,
                      _("there is not enough memory for another thread, or there are too many"));
  }
  return TRUE;
}

gboolean vkf_strips_run(const VkfStripJob *job, const VkfWatch *watch, GError **error) {
  Crew self = {.job = job, .workers_left = job->workers};
  lay_out(&self);
  /* One strip's memory is enough to finish. */
  void *first_pixels = g_try_malloc(strip_bytes(&self));
  if (!first_pixels)
    return vkf_fail_for_memory(error, _("the picture"));
  g_queue_push_tail(&self.spare, first_pixels);
  g_mutex_init(&self.mutex);
  g_cond_init(&self.changed);
  self.strips = g_new0(Strip, (size_t)self.strip_count);
  self.workers = g_new0(Worker, job->workers);
  for (guint i = 0; i < job->workers; i++)
    self.workers[i] = (Worker){.crew = &self, .index = i, .stop = g_cancellable_new(), .tile = IDLE};
  GCancellable *cancel = watch ? watch->cancel : NULL;
  gulong handler = cancel ? g_cancellable_connect(cancel, G_CALLBACK(stop), &self, NULL) : 0;

  gboolean ok = start_workers(&self, error);
  for (int i = 0; ok && i < self.strip_count; i++) {
    ok = wait_for_strip(&self, i, watch, error) &&
         job->sink(&(VkfStrip){strip_rect(&self, i), self.strips[i].pixels}, job->sink_data, error);
    VKF_LOCK_SCOPE(&self.mutex);
    if (ok)
      g_queue_push_tail(&self.spare, g_steal_pointer(&self.strips[i].pixels));
  }

  g_cancellable_disconnect(cancel, handler);
  stop(NULL, &self);
  for (guint i = 0; i < job->workers; i++) {
    if (self.workers[i].thread)
      g_thread_join(self.workers[i].thread);
    g_object_unref(self.workers[i].stop);
  }
  for (int i = 0; i < self.strip_count; i++)
    g_free(self.strips[i].pixels);
  g_free(self.strips);
  g_free(self.workers);
  g_queue_clear_full(&self.spare, g_free);
  g_queue_clear(&self.abandoned);
  g_clear_error(&self.error);
  g_cond_clear(&self.changed);
  g_mutex_clear(&self.mutex);
  return ok;
}
