#include "base/watch.h"

gboolean vkf_watch_report(const VkfWatch *watch, const VkfPhase *phase, double fraction, GError **error) {
  if (!watch)
    return TRUE;
  if (watch->progress)
    watch->progress(phase, fraction, watch->data);
  return !g_cancellable_set_error_if_cancelled(watch->cancel, error);
}

VkfWatch vkf_watch_quiet(const VkfWatch *watch) {
  return (VkfWatch){.cancel = watch ? watch->cancel : NULL};
}
