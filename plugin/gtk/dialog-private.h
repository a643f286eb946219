/* What the dialog's parts share: dialog.c ties them together, toolbar.c has the commands, pages.c the
 * settings, and placing.c the picture's place in the image. */
#pragma once

#include "explore/previewer.h"
#include "gtk/canvas.h"
#include "gtk/code-box.h"
#include "gtk/dialog.h"
#include "gtk/gradient-picker.h"
#include "gtk/shell.h"
#include "gtk/trap-picker.h"

typedef struct {
  VkfRect bounds; /* of the explorer's picture, on the canvas */
  const VkfTarget *shown;
  VkfBackdrop *backdrop; /* of that */
  GtkWidget *alone, *share, *look;
  gboolean showing;
} VkfPlacing;

typedef struct {
  VkfDialogSetup *setup;
  VkfCall *call;
  VkfExplorer *explorer;
  VkfScene *resolved; /* the explorer's scene as the preview shows it, once that is known */
  VkfScene *advised;  /* the scene for which the code box offers another start */
  VkfSharedDevices *devices;
  VkfPreviewer *previewer, *inset_previewer;
  VkfSize preview_size;

  VkfShell shell;
  GtkWidget *back, *forward, *minibrot, *julia;
  VkfCanvas canvas;
  VkfPlacing placing;
  VkfCodeBox code;
  VkfForm *call_form;
  GPtrArray *gradients; /* of VkfGradientPicker */
  VkfTrapPicker picture;
  GtkWidget *trap_group;
} VkfDialog;

void vkf_dialog_open(VkfDialog *self, const VkfScene *scene);
void vkf_dialog_request(VkfDialog *self, VkfSearch search);

GtkWidget *vkf_toolbar_new(VkfDialog *self);
void vkf_toolbar_update(VkfDialog *self);

GtkWidget *vkf_pages_new(VkfDialog *self);
void vkf_pages_update(VkfDialog *self);

VkfExplorer *vkf_placing_start(VkfDialog *self, const VkfScene *scene, void (*changed)(void *data));
GtkWidget *vkf_placing_choices_new(VkfDialog *self);
GtkWidget *vkf_placing_switch_new(VkfDialog *self);
void vkf_placing_add_look(VkfDialog *self, GtkWidget *page);
/* After any change of the call's keys. */
void vkf_placing_update(VkfDialog *self);
