/* Two rows of a form: the scene's gradient with the built-in ones to choose from, and GIMP's own chooser. */
#pragma once

#include "explore/explorer.h"

#include <gtk/gtk.h>

typedef struct {
  VkfExplorer *explorer;
  GtkComboBox *combo;
  GtkListStore *store;
  gboolean showing;
} VkfGradientPicker;

void vkf_gradient_picker_init(VkfGradientPicker *self, VkfExplorer *explorer, GtkWidget *grid);

/* Follows the explorer's scene. */
void vkf_gradient_picker_update(VkfGradientPicker *self);
