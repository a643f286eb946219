/* A row of a form for the trap's picture: any layer of any open image, or a file. */
#pragma once

#include "escape/explore/navigation.h"
#include "gtk/shared/shell.h"

typedef struct {
  VkfExplorer *explorer;
  const VkfShell *shell;
  GtkWidget *label, *box;
  GtkWidget *layers; /* made when it is first shown, since GIMP draws a thumbnail of each */
} VkfTrapPicker;

void vkf_trap_picker_init(VkfTrapPicker *self, VkfExplorer *explorer, const VkfShell *shell, GtkWidget *grid);

/* Follows the explorer's scene, and hides unless its trap is a picture. */
void vkf_trap_picker_update(VkfTrapPicker *self);
