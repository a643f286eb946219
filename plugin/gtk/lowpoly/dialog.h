/* The low-poly filter's dialog. */
#pragma once

#include "call.h"
#include "host.h"
#include "image/sketch.h"
#include "lowpoly/request.h"

/* Where the dialog's first settings differ from the defaults, which scripts rely on. */
#define VKF_LOWPOLY_DIALOG_START "placement=fit"

typedef struct {
  const VkfSketch *sketch;
  VkfImage image;          /* whose colors the sketch has */
  char **channels;         /* the names that the request's finder knows */
  gboolean reopened;       /* the active layer is a low-poly one */
  const char *source_name; /* of what that was made from; NULL if it is gone */
  gboolean can_replace;
  gboolean may_hold_work; /* what would be replaced is not known to be as rendered */
  gboolean (*export_svg)(const char *path, void *data, GError **error); /* of the request as it is then */
  void *data;
} VkfLowpolySetup;

/* Edits `request`, whose files must be loaded, and returns whether OK was pressed. */
gboolean vkf_lowpoly_dialog_run(const VkfLowpolySetup *setup, VkfLowpolyRequest *request, VkfCall *call);
