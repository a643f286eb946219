/* A row of a form for a gradient setting: a menu of gradients, GIMP's list, and an editor that unfolds. */
#pragma once

#include "gtk/shared/gradient-setting.h"

typedef struct VkfGradientPicker VkfGradientPicker;

VkfGradientPicker *vkf_gradient_picker_new(VkfGradientSetting setting, GtkWidget *grid);

/* After its widgets are destroyed. */
void vkf_gradient_picker_free(VkfGradientPicker *self);

/* Follows the explorer's recipe, and hides while the setting has no effect. */
void vkf_gradient_picker_update(VkfGradientPicker *self);
