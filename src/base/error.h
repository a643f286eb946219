/* Errors, whose messages are translated. */
#pragma once

#include <glib.h>
#include <glib/gi18n-lib.h>

#define VKF_ERROR (vkf_error_quark())
GQuark vkf_error_quark(void);

/* Cancellation is G_IO_ERROR_CANCELLED, and file errors keep their GLib domains. */
typedef enum {
  VKF_ERROR_INPUT, /* the caller's settings or files are at fault */
  VKF_ERROR_DEVICE,
  VKF_ERROR_DEVICE_LOST,
  VKF_ERROR_DEVICE_WRONG,
  VKF_ERROR_FAILED,
} VkfError;

/* Sets `error` and returns FALSE. */
gboolean vkf_fail(GError **error, VkfError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Users' text as it may appear in a message: valid UTF-8, on one line, and short. */
char *vkf_excerpt(const char *text);
