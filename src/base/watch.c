#include "base/watch.h"

#include <gio/gio.h>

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

char *vkf_time_left(double seconds, double fraction) {
  if (seconds < 2 || fraction < 0.002 || fraction >= 1)
    return NULL;
  double left = seconds * (1 - fraction) / fraction;
  return left < 90     ? g_strdup_printf(_("%.0f s left"), MAX(left, 1))
         : left < 5400 ? g_strdup_printf(_("%.0f min left"), left / 60)
                       : g_strdup_printf(_("%.1f h left"), left / 3600);
}
