#include "render/strips.h"

#include "abi.h"

enum {
  MOST_STRIP_BYTES = 48 << 20,
  MOST_TILE_SIDE = 1 << 15,
  REPORT_MICROSECONDS = 20000,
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
  double tile_fraction;
} Worker;

struct Crew {
  const VkfStripJob *job;
  int tile_width, strip_height, columns, strip_count;
  int window; /* strips that may be in memory at once */
  GCancellable *stop;

  GMutex mutex; /* guards the rest */
  GCond changed;
  Strip *strips;
  Worker *workers;
  int next_tile, tiles_done, strips_delivered;
  GQueue abandoned; /* tiles whose worker failed */
  guint workers_left;
  GError *error;
};

size_t vkf_pixel_bytes(int pixels) {
  return pixels == VKF_PIXELS_LINEAR_FLOAT ? 16 : pixels == VKF_PIXELS_RGBA16 ? 8 : 4;
}

static void lay_out(Crew *self) {
  const VkfStripJob *job = self->job;
  int width = job->region.width, capacity = (int)job->tile_pixels;
  int rows =
      MAX(MIN(capacity / (width + 2) - 2, MOST_TILE_SIDE) / VKF_GIMP_TILE_ROWS, 1) * VKF_GIMP_TILE_ROWS;
  while ((size_t)rows * (size_t)width * job->pixel_bytes > MOST_STRIP_BYTES)
    rows /= 2;
  self->strip_height = MIN(rows, job->region.height);
  self->strip_count = vkf_divide_up(job->region.height, self->strip_height);
  self->columns = vkf_divide_up(width, MIN(capacity / (self->strip_height + 2) - 2, MOST_TILE_SIDE));
  self->tile_width = vkf_divide_up(width, self->columns);
  self->columns = vkf_divide_up(width, self->tile_width);
  self->window = 1 + vkf_divide_up((int)job->workers, self->columns);
}

static VkfRect strip_rect(const Crew *self, int strip) {
  VkfRect region = self->job->region;
  int top = strip * self->strip_height;
  return (VkfRect){region.x, region.y + top, region.width, MIN(self->strip_height, region.height - top)};
}

/* Waits for a tile to paint. -1 when there will be no more. */
static int claim_tile(Crew *self) {
  VKF_LOCK_SCOPE(&self->mutex);
  for (; !g_cancellable_is_cancelled(self->stop); g_cond_wait(&self->changed, &self->mutex)) {
    if (self->abandoned.length > 0)
      return GPOINTER_TO_INT(g_queue_pop_head(&self->abandoned));
    int strip = self->next_tile / self->columns;
    if (strip >= MIN(self->strip_count, self->strips_delivered + self->window))
      continue;
    if (!self->strips[strip].pixels)
      self->strips[strip].pixels =
          g_malloc_n((size_t)self->strip_height * (size_t)self->job->region.width, self->job->pixel_bytes);
    return self->next_tile++;
  }
  return -1;
}

static void note_progress(G_GNUC_UNUSED VkfPhase phase, double fraction, void *data) {
  Worker *worker = data;
  VKF_LOCK_SCOPE(&worker->crew->mutex);
  worker->tile_fraction = fraction;
}

static gboolean paint_tile(Worker *worker, int tile, GError **error) {
  Crew *self = worker->crew;
  const VkfStripJob *job = self->job;
  VkfRect rect = strip_rect(self, tile / self->columns);
  int left = tile % self->columns * self->tile_width;
  rect.x += left;
  rect.width = MIN(self->tile_width, rect.width - left);
  VkfWatch watch = {self->stop, note_progress, worker};
  const guint8 *from = job->paint(worker->index, rect, &watch, job->paint_data, error);
  guint8 *to = self->strips[tile / self->columns].pixels + (size_t)left * job->pixel_bytes;
  size_t tile_row = (size_t)rect.width * job->pixel_bytes,
         strip_row = (size_t)job->region.width * job->pixel_bytes;
  for (size_t row = 0; from && row < (size_t)rect.height; row++)
    memcpy(to + row * strip_row, from + row * tile_row, tile_row);
  return from != NULL;
}

static void *work(void *data) {
  Worker *worker = data;
  Crew *self = worker->crew;
  for (int tile = claim_tile(self); tile >= 0; tile = claim_tile(self)) {
    GError *error = NULL;
    gboolean painted = paint_tile(worker, tile, &error);
    VKF_LOCK_SCOPE(&self->mutex);
    g_cond_broadcast(&self->changed);
    worker->tile_fraction = 0;
    if (!painted) {
      g_queue_push_tail(&self->abandoned, GINT_TO_POINTER(tile));
      g_clear_error(&self->error);
      self->error = error;
      self->workers_left--;
      break;
    }
    self->strips[tile / self->columns].tiles_done++;
    self->tiles_done++;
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
    GError *failure = self->workers_left == 0 ? g_steal_pointer(&self->error) : NULL;
    double tiles = self->tiles_done;
    for (guint i = 0; i < self->job->workers; i++)
      tiles += self->workers[i].tile_fraction;
    g_mutex_unlock(&self->mutex);

    if (failure) {
      g_propagate_error(error, failure);
      return FALSE;
    }
    if (!vkf_watch_report(watch, VKF_PHASE_PIXELS, tiles / self->columns / self->strip_count, error))
      return FALSE;
  }
  return TRUE;
}

static void pass_on_cancel(G_GNUC_UNUSED GCancellable *cancel, void *stop) {
  g_cancellable_cancel(stop);
}

gboolean vkf_strips_run(const VkfStripJob *job, const VkfWatch *watch, GError **error) {
  g_autoptr(GCancellable) stop = g_cancellable_new();
  GCancellable *cancel = watch ? watch->cancel : NULL;
  gulong handler = cancel ? g_cancellable_connect(cancel, G_CALLBACK(pass_on_cancel), stop, NULL) : 0;
  Crew self = {.job = job, .stop = stop, .workers_left = job->workers};
  lay_out(&self);
  g_mutex_init(&self.mutex);
  g_cond_init(&self.changed);
  self.strips = g_new0(Strip, (size_t)self.strip_count);
  self.workers = g_new0(Worker, job->workers);
  for (guint i = 0; i < job->workers; i++) {
    self.workers[i] = (Worker){.crew = &self, .index = i};
    self.workers[i].thread = g_thread_new("vkf-device", work, &self.workers[i]);
  }

  gboolean ok = TRUE;
  for (int i = 0; ok && i < self.strip_count; i++) {
    ok = wait_for_strip(&self, i, watch, error) &&
         job->sink(&(VkfStrip){strip_rect(&self, i), self.strips[i].pixels}, job->sink_data, error);
    if (ok)
      g_clear_pointer(&self.strips[i].pixels, g_free);
  }

  g_cancellable_disconnect(cancel, handler);
  g_cancellable_cancel(stop);
  g_mutex_lock(&self.mutex);
  g_cond_broadcast(&self.changed);
  g_mutex_unlock(&self.mutex);
  for (guint i = 0; i < job->workers; i++)
    g_thread_join(self.workers[i].thread);
  for (int i = 0; i < self.strip_count; i++)
    g_free(self.strips[i].pixels);
  g_free(self.strips);
  g_free(self.workers);
  g_queue_clear(&self.abandoned);
  g_clear_error(&self.error);
  g_cond_clear(&self.changed);
  g_mutex_clear(&self.mutex);
  return ok;
}
