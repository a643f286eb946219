/* Renders previews on a thread of its own, from coarse to antialiased, always for the latest request.
 * Call it from the thread that runs the default main context; results come back there. Knows nothing of GTK.
 */
#pragma once

#include "explore/devices.h"
#include "explore/preview.h"

typedef struct VkfPreviewer VkfPreviewer;

typedef enum {
  VKF_PREVIEW_PROGRESS,
  VKF_PREVIEW_FRAME,
  VKF_PREVIEW_BETTER_START, /* the code draws nothing; comes before its frames */
  VKF_PREVIEW_FOUND,        /* `found` is the scene to go to */
  VKF_PREVIEW_NOT_FOUND,    /* `error` says why; comes after the scene's frames */
  VKF_PREVIEW_FAILED,
} VkfPreviewKind;

typedef struct {
  VkfPreviewKind kind;
  gboolean current; /* no later request has been made */
  const VkfPhase *phase;
  double fraction;
  VkfFrame *frame; /* the listener may steal it */
  gboolean full_resolution, final;
  double seconds;  /* since the request */
  guint64 samples; /* iterated for the request so far */
  char *device, *warning;
  const char *numbers;
  char *start, *better_code; /* as from vkf_code_with_better_start */
  VkfScene *found;
  GError *error;
} VkfPreviewEvent;

/* Slow ways to another view. */
typedef enum { VKF_SEARCH_NONE, VKF_SEARCH_MINIBROT, VKF_SEARCH_UNSKEWED } VkfSearch;

typedef struct {
  const VkfScene *scene;
  VkfSize full_size, size;
  const char *device;
  gboolean one_pass; /* for thumbnails: only the final frame, and nothing is kept */
  VkfSearch search;  /* and render only if it finds nothing */
} VkfPreviewRequest;

/* `devices` is borrowed. */
VkfPreviewer *vkf_previewer_new(VkfSharedDevices *devices,
                                void (*listener)(VkfPreviewEvent *event, void *data), void *data);

/* Returns at once. Work on earlier requests is cancelled. */
void vkf_previewer_request(VkfPreviewer *self, const VkfPreviewRequest *request);

/* Stops, and frees the previewer. No event follows. Returns its renderer if that is open on `device`. */
VkfRenderer *vkf_previewer_finish(VkfPreviewer *self, const char *device);
void vkf_previewer_free(VkfPreviewer *self);
