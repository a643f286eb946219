/* Renders previews on a thread of its own, always for the latest request. Call it from the thread that runs
 * the default main context; results come back there. Knows nothing of GTK. */
#pragma once

#include "explore/preview.h"
#include "kind/engine.h"

typedef struct VkfPreviewer VkfPreviewer;

/* Without any of its results, it tells of progress. */
typedef struct {
  gboolean current; /* no later request has been made */
  double seconds;   /* since the request */
  const VkfPhase *phase;
  double fraction;

  VkfPreview *preview; /* the listener may steal it */
  VkfPassReport report;
  GStrv advice;     /* comes before the previews */
  VkfRecipe *found; /* by a search */
  GError *error;
  gboolean is_of_search; /* that error, which then comes after the previews */
} VkfPreviewEvent;

/* A slow way to another recipe. */
typedef gboolean (*VkfSearch)(VkfRecipe *recipe, const VkfWatch *watch, GError **error);

/* The functions may be NULL, and run on the previewer's thread. */
typedef struct {
  VkfPreviewJob job;
  const char *device;
  VkfSearch search; /* it renders only if that finds nothing */
  GStrv (*advise)(const VkfRecipe *recipe);
} VkfPreviewRequest;

VkfPreviewer *vkf_previewer_new(const VkfKind *kind, VkfDevicePool *devices,
                                void (*listener)(VkfPreviewEvent *event, void *data), void *data);

/* Returns at once. Work on earlier requests is cancelled. */
void vkf_previewer_request(VkfPreviewer *self, const VkfPreviewRequest *request);

/* Both stop and free it, as a worker's do. The engine has what the last preview needed. */
VkfEngine *vkf_previewer_finish(VkfPreviewer *self);
void vkf_previewer_free(VkfPreviewer *self);
