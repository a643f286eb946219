/* A window of presets with thumbnails. */
#pragma once

#include "explore/devices.h"
#include "gtk/toolkit.h"

/* Where the user's own presets are. */
char *vkf_gallery_folder(void);

/* The settings string that opens the chosen preset, or NULL. */
char *vkf_gallery_run(GtkWidget *parent, VkfSharedDevices *devices, const char *device);
