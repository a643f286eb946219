/* What the parts of the fractal dialog share: dialog.c is the front, toolbar.c has the commands, and
 * animate.c makes movies. */
#pragma once

#include "gtk/escape/canvas.h"
#include "gtk/escape/code-box.h"
#include "gtk/escape/trap-picker.h"
#include "gtk/shared/dialog.h"

typedef struct {
  VkfDialog common;
  VkfScene *advised; /* the scene for which the code box offers another start */
  VkfPreviewer *inset_previewer;
  VkfSize preview_size;

  GtkWidget *minibrot, *julia, *smooth;
  VkfCanvas canvas;
  VkfCodeBox code;
  VkfTrapPicker picture;
} VkfEscapeDialog;

static inline VkfEscapeDialog *vkf_as_escape_dialog(VkfDialog *dialog) {
  return (VkfEscapeDialog *)dialog;
}

extern const VkfProcedure vkf_escape_procedures[];

GtkWidget *vkf_toolbar_new(VkfEscapeDialog *self);
/* Shows only for a banded picture. In the toolbar it would widen the window. */
GtkWidget *vkf_smooth_button_new(VkfEscapeDialog *self);
void vkf_toolbar_update(VkfEscapeDialog *self);

/* For frames as layers, this fills the setup's `movie` and answers the main dialog with OK. */
void vkf_animate_run(VkfDialog *dialog);
