/* The fractal filter's dialog. */
#pragma once

#include "call.h"
#include "escape/render/renderer.h"
#include "kind/request.h"
#include "layer/movie.h"
#include "layer/target.h"

typedef struct {
  gboolean new_image; /* then the dialog asks for the size */
  VkfSize size;
  VkfLayerMovie movie; /* the caller's to clear, if the user asks for frames in place of one layer */

  /* The rest is for an image that exists. */
  VkfImage image;
  gboolean offers[VKF_WAYS];
  VkfTarget targets[VKF_WAYS];
  VkfRect scene_bounds; /* where the scene lies on the canvas; empty if it is to fill the target */
  gboolean is_on_fractal, is_shared; /* of the active layer */
  gboolean may_hold_work;            /* that is not known to be as rendered */
} VkfDialogSetup;

/* On OK, updates `request` and the size, and may hand over the preview's renderer for the final picture. */
gboolean vkf_dialog_run(VkfDialogSetup *setup, VkfRequest *request, VkfCall *call, VkfRenderer **renderer);
