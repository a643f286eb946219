/* What every part of the engine shares: errors, sizes, progress and translation. */
#pragma once

#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#define VKF_ERROR (vkf_error_quark())
GQuark vkf_error_quark(void);

/* Cancellation is G_IO_ERROR_CANCELLED, and file errors keep their GLib domains. */
typedef enum {
  VKF_ERROR_INPUT, /* the caller's settings or files are at fault */
  VKF_ERROR_DEVICE,
  VKF_ERROR_DEVICE_LOST,
  VKF_ERROR_FAILED,
} VkfError;

/* Sets `error` and returns FALSE. */
gboolean vkf_fail(GError **error, VkfError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Users' text as it may appear in a message: valid UTF-8, on one line, and short. */
char *vkf_excerpt(const char *text);

/* GIMP's own limit on an image's side. */
#define VKF_MAX_SIDE 524288

typedef struct {
  int width, height;
} VkfSize;

typedef struct {
  int x, y, width, height;
} VkfRect;

gboolean vkf_size_check(VkfSize size, GError **error);

static inline int vkf_divide_up(int dividend, int divisor) {
  return (dividend + divisor - 1) / divisor;
}

typedef enum {
  VKF_PHASE_REFERENCE,
  VKF_PHASE_PROBE,
  VKF_PHASE_PIXELS,
  VKF_PHASE_SEARCH,
  VKF_PHASE_VERIFY,
  VKF_PHASE_READ,
  VKF_PHASE_POINTS,
  VKF_PHASE_TRIANGLES,
  VKF_PHASE_WRITE,
} VkfPhase;

const char *vkf_phase_label(VkfPhase phase);

/* How a long call is followed and stopped. Any member may be NULL, as may the whole. */
typedef struct {
  GCancellable *cancel;
  void (*progress)(VkfPhase phase, double fraction, void *data); /* called on the calling thread */
  void *data;
} VkfWatch;

/* Reports progress, and fails if the call has been cancelled. */
gboolean vkf_watch_report(const VkfWatch *watch, VkfPhase phase, double fraction, GError **error);

/* For work whose own progress would confuse: keeps only the cancellation. */
VkfWatch vkf_watch_quiet(const VkfWatch *watch);

/* Holds the mutex until the end of the enclosing block. */
#define VKF_LOCK_SCOPE(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) scope_lock = g_mutex_locker_new(mutex)

static inline double vkf_now(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* The seconds since `*clock`, which is then set to now. */
static inline double vkf_lap(double *clock) {
  double start = *clock;
  *clock = vkf_now();
  return *clock - start;
}
