/* The fractal filter, whichever procedure and run mode it was called by. */
#pragma once

#include "io/request.h"

#include <libgimp/gimp.h>

typedef struct {
  GimpRunMode mode;
  gboolean new_image;
  VkfSize size;           /* for a new image */
  gint32 image, drawable; /* otherwise; `image` also receives a new one */
  const char *settings;   /* NULL if the caller gave none */
  gint32 layer;           /* the result */
} VkfInvocation;

/* Cancel in the dialog is G_IO_ERROR_CANCELLED. */
gboolean vkf_fractal_layer_run(VkfInvocation *call, GError **error);
