#include "scene/base.h"

enum { EXCERPT_LENGTH = 48 };

G_DEFINE_QUARK(vkf_error, vkf_error)

gboolean vkf_fail(GError **error, VkfError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(VKF_ERROR, (int)code, format, arguments));
  va_end(arguments);
  return FALSE;
}

char *vkf_excerpt(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  for (char *at = valid; *at; at++)
    if (g_ascii_iscntrl(*at))
      *at = ' ';
  if (g_utf8_strlen(valid, -1) <= EXCERPT_LENGTH)
    return g_steal_pointer(&valid);
  *g_utf8_offset_to_pointer(valid, EXCERPT_LENGTH) = '\0';
  return g_strconcat(valid, "...", NULL);
}

gboolean vkf_size_check(VkfSize size, GError **error) {
  if (size.width >= 1 && size.height >= 1 && size.width <= VKF_MAX_SIDE && size.height <= VKF_MAX_SIDE)
    return TRUE;
  return vkf_fail(error, VKF_ERROR_INPUT, _("size %dx%d: width and height must be from 1 to %d"), size.width,
                  size.height, VKF_MAX_SIDE);
}

const char *vkf_phase_label(VkfPhase phase) {
  static const char *const labels[] = {
      [VKF_PHASE_REFERENCE] = N_("Computing the reference orbit"),
      [VKF_PHASE_PROBE] = N_("Measuring the view"),
      [VKF_PHASE_PIXELS] = N_("Rendering"),
      [VKF_PHASE_SEARCH] = N_("Searching for a minibrot"),
      [VKF_PHASE_VERIFY] = N_("Verifying"),
      [VKF_PHASE_READ] = N_("Reading the picture"),
      [VKF_PHASE_POINTS] = N_("Placing points"),
      [VKF_PHASE_TRIANGLES] = N_("Triangulating"),
      [VKF_PHASE_WRITE] = N_("Writing"),
  };
  return _(labels[phase]);
}

gboolean vkf_watch_report(const VkfWatch *watch, VkfPhase phase, double fraction, GError **error) {
  if (!watch)
    return TRUE;
  if (watch->progress)
    watch->progress(phase, fraction, watch->data);
  return !g_cancellable_set_error_if_cancelled(watch->cancel, error);
}

VkfWatch vkf_watch_quiet(const VkfWatch *watch) {
  return (VkfWatch){.cancel = watch ? watch->cancel : NULL};
}
