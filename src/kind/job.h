/* What a kind is asked to draw. All is borrowed for the call. */
#pragma once

#include "image/sketch.h"
#include "kind/recipe.h"

typedef struct {
  const VkfRecipe *recipe; /* with its files loaded; may have automatic values */
  VkfSize size;
  int pixels; /* VKF_PIXELS_* */

  const VkfSource *source; /* for a kind that needs one. The picture has its colors' space, unless: */
  gboolean wants_srgb;
  const VkfRecipe *pivot; /* NULL, or a recipe of the same movie whose work its other frames can share */

  /* For painting only. */
  VkfRect region;    /* empty means the whole picture */
  VkfStripSink sink; /* called top to bottom, on the calling thread */
  void *sink_data;
} VkfJob;

/* What is known of one pass of a preview, once it is painted. */
typedef struct {
  gboolean full_resolution, final;
  guint64 samples;       /* computed for the preview so far */
  char *summary, *means; /* for a status line: of the picture, and of what drew it */
  char *warning;
} VkfPassReport;

/* A quick picture for a screen, in passes that get better. */
typedef struct {
  const VkfRecipe *recipe;
  VkfSketch *sketch; /* of the source, for a kind that needs one */
  VkfSize full_size; /* of the final picture */
  VkfSize size;      /* at which it is shown */
  VkfRect region;    /* of that; empty means all. Only for a kind that needs a source */
  gboolean one_pass; /* for thumbnails: only the last pass, and nothing is kept for the next */
} VkfPreviewJob;

typedef struct {
  /* A pass is at most the job's size. Its strips are VKF_PIXELS_RGBA8. */
  void (*begin)(const VkfRecipe *resolved, VkfSize size, void *data);
  VkfStripSink add;
  void (*end)(VkfPassReport report, void *data); /* takes the strings */
  void *data;
} VkfPassSink;
