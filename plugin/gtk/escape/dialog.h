/* What the parts of the fractal dialog share: dialog.c is the front, toolbar.c has the commands, and pages.c
 * the settings. */
#pragma once

#include "gtk/escape/canvas.h"
#include "gtk/escape/code-box.h"
#include "gtk/escape/trap-picker.h"
#include "gtk/shared/dialog.h"
#include "gtk/shared/gradient-picker.h"

typedef struct {
  VkfDialog common;
  VkfScene *advised; /* the scene for which the code box offers another start */
  VkfPreviewer *inset_previewer;
  VkfSize preview_size;

  GtkWidget *back, *forward, *minibrot, *julia, *smooth;
  VkfCanvas canvas;
  VkfCodeBox code;
  GPtrArray *gradients; /* of VkfGradientPicker */
  VkfTrapPicker picture;
  GtkWidget *trap_group;
} VkfEscapeDialog;

static inline VkfEscapeDialog *vkf_as_escape_dialog(VkfDialog *dialog) {
  return (VkfEscapeDialog *)dialog;
}

extern const VkfProcedure vkf_escape_procedures[];

GtkWidget *vkf_toolbar_new(VkfEscapeDialog *self);
/* Shows only for a banded picture. In the toolbar it would widen the window. */
GtkWidget *vkf_smooth_button_new(VkfEscapeDialog *self);
void vkf_toolbar_update(VkfEscapeDialog *self);

GtkWidget *vkf_pages_new(VkfEscapeDialog *self);
void vkf_pages_update(VkfEscapeDialog *self);
