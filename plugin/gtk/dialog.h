/* The fractal filter's dialog. */
#pragma once

#include "call.h"
#include "host.h"
#include "render/renderer.h"
#include "request/fractal.h"

typedef struct {
  gboolean new_image; /* then the dialog asks for the size */
  gboolean gray;
  VkfSize size;
  VkfSize replaced_size; /* of the layer that may be replaced; 0 if there is none */
  VkfImage image;        /* VKF_NONE for a new one */
} VkfDialogSetup;

/* On OK, updates `request` and the size, and may hand over the preview's renderer for the final picture. */
gboolean vkf_dialog_run(VkfDialogSetup *setup, VkfRequest *request, VkfCall *call, VkfRenderer **renderer);
