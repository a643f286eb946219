/* Progress and cancellation. */
#pragma once

#include "base/error.h"

/* As in <gio/gio.h>, which would double the time to compile a file. */
typedef struct _GCancellable GCancellable; // NOLINT(clang-diagnostic-reserved-identifier)

/* A part of a long call. Each is declared beside the work that it names. */
typedef struct {
  const char *label; /* untranslated */
} VkfPhase;

/* How a long call is followed and stopped. Any member may be NULL, as may the whole. */
typedef struct {
  GCancellable *cancel;
  void (*progress)(const VkfPhase *phase, double fraction, void *data); /* called on the calling thread */
  void *data;
} VkfWatch;

/* Reports progress, and fails if the call has been cancelled. */
gboolean vkf_watch_report(const VkfWatch *watch, const VkfPhase *phase, double fraction, GError **error);

/* Such as "3 min left", for work that has done this fraction in these seconds; NULL while it is too soon to
 * tell, or to care. */
char *vkf_time_left(double seconds, double fraction);

/* For work whose own progress would confuse: keeps only the cancellation. */
VkfWatch vkf_watch_quiet(const VkfWatch *watch);
