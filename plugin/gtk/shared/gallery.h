/* A window of thumbnails: of the presets, or of a file's entries. */
#pragma once

#include "gpu/pool.h"
#include "gtk/shared/toolkit.h"
#include "kind/load.h"

/* Where the user's own presets are. */
char *vkf_gallery_folder(void);

typedef struct {
  GtkWidget *parent;
  VkfDevicePool *devices;
  const char *device;
  const VkfEntryFile *file; /* NULL for the presets */
  const VkfRecipe *base;    /* that a palette's entries color */
  const char *last;         /* what an earlier run returned, to start there if that is on offer; or NULL */
} VkfGallerySetup;

/* The settings string that opens the chosen one, or NULL. */
char *vkf_gallery_run(const VkfGallerySetup *setup);
