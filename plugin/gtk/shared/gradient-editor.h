/* The panel that edits a gradient: its bar, the selected stop's color, and ways to make a new one. */
#pragma once

#include "explore/stop-editor.h"
#include "gtk/shared/gradient-setting.h"

typedef struct {
  const VkfGradientSetting *setting;
  VkfStopEditor *stops;
  GtkWidget *widget;
  GtkWidget *bar, *color, *hex, *opacity, *delete, *smooth, *oklab, *simplify;
  gboolean showing;
  const GtkWidget *being_edited; /* must not be rewritten under the user's hands */
} VkfGradientEditor;

/* Update it before its widget is shown. */
void vkf_gradient_editor_init(VkfGradientEditor *self, const VkfGradientSetting *setting);

/* After its widget is destroyed. */
void vkf_gradient_editor_clear(VkfGradientEditor *self);

/* Follows the explorer's recipe, which must have the gradient's stops. */
void vkf_gradient_editor_update(VkfGradientEditor *self);
