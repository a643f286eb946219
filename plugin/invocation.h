/* One call of a filter, whichever procedure and run mode it came by. */
#pragma once

#include "base/error.h"
#include "base/watch.h"
#include "call.h"
#include "host.h"
#include "kind/engine.h"

typedef struct {
  /* The arguments. Those that a call lacks stay as vkf_invocation_new has them. */
  int mode;          /* GimpRunMode */
  VkfImage image;    /* also receives a new one */
  GArray *drawables; /* of VkfItem */
  VkfSize size;      /* of a new image */
  double re, im, zoom;
  int iterations;
  char *settings; /* also receives a layer's */

  const VkfKind *kind; /* the procedure's */
  VkfItem layer;       /* the result */
  gboolean new_image;
  VkfCall *keys; /* those of the settings that are the call's own */
  GPtrArray *engines;
  const VkfPhase *shown_phase;
  double phase_start, last_estimate;
} VkfInvocation;

VkfInvocation vkf_invocation_new(void);
void vkf_invocation_clear(VkfInvocation *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfInvocation, vkf_invocation_clear)

/* Borrowed, and on the call's device. One that was added to `engines` is used. */
VkfEngine *vkf_invocation_engine(VkfInvocation *self, const VkfKind *kind);

/* Starts GIMP's progress bar. */
VkfWatch vkf_invocation_watch(VkfInvocation *self, const char *title);
