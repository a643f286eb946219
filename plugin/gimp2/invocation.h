/* One call of a filter, whichever procedure and run mode it came by. */
#pragma once

#include "base/error.h"
#include "base/watch.h"
#include "call.h"
#include "image/geometry.h"

#include <libgimp/gimp.h>

typedef struct {
  GimpRunMode mode;
  gboolean new_image;
  VkfSize size;           /* for a new image */
  gint32 image, drawable; /* otherwise; `image` also receives a new one */
  const char *settings;   /* NULL if the caller gave none */
  VkfCall *keys;          /* those of the settings that are the call's own */
  gint32 layer;           /* the result */
  const VkfPhase *shown_phase;
} VkfInvocation;

/* Whether the call starts from the settings that were used last, rather than from the defaults. */
gboolean vkf_invocation_resumes(const VkfInvocation *self);

/* The settings to apply to those. */
const char *vkf_invocation_settings(const VkfInvocation *self);

/* Starts GIMP's progress bar. */
VkfWatch vkf_invocation_watch(VkfInvocation *self, const char *title);

/* For Cancel in a dialog: sets G_IO_ERROR_CANCELLED, and returns FALSE. */
gboolean vkf_fail_as_cancelled(GError **error);
