/* What the dialog's parts share: dialog.c ties them together, toolbar.c has the commands, pages.c the
 * settings. */
#pragma once

#include "explore/previewer.h"
#include "gtk/canvas.h"
#include "gtk/dialog.h"
#include "gtk/gradient-picker.h"
#include "gtk/shell.h"

typedef struct {
  VkfDialogSetup *setup;
  VkfCall *call;
  VkfExplorer *explorer;
  VkfScene *resolved; /* the explorer's scene as the preview shows it, once that is known */
  VkfSharedDevices *devices;
  VkfPreviewer *previewer, *inset_previewer;
  VkfSize preview_size;

  VkfShell shell;
  GtkWidget *back, *forward, *minibrot, *julia;
  VkfCanvas canvas;
  VkfForm *call_form;
  VkfGradientPicker gradients;
} VkfDialog;

void vkf_dialog_open(VkfDialog *self, const VkfScene *scene);
void vkf_dialog_request(VkfDialog *self, gboolean find_minibrot);

GtkWidget *vkf_toolbar_new(VkfDialog *self);
void vkf_toolbar_update(VkfDialog *self);

GtkWidget *vkf_pages_new(VkfDialog *self);
GtkWidget *vkf_replace_choice_new(VkfDialog *self);
