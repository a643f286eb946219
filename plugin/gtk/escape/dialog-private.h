/* What the dialog's parts share: dialog.c ties them together, toolbar.c has the commands, opening.c the ways
 * in for scenes, pages.c the settings, and placing.c the picture's place in the image. */
#pragma once

#include "explore/previewer.h"
#include "gtk/escape/canvas.h"
#include "gtk/escape/code-box.h"
#include "gtk/escape/dialog.h"
#include "gtk/escape/trap-picker.h"
#include "gtk/shared/gradient-picker.h"
#include "gtk/shared/shell.h"

typedef struct {
  VkfRect bounds; /* of the explorer's picture, on the canvas */
  const VkfTarget *shown;
  VkfBackdrop *backdrop; /* of that */
  GtkWidget *alone, *share, *look, *paint_warning;
  gboolean showing;
} VkfPlacing;

typedef struct {
  char *last_file, *last_choice; /* where the chooser and the gallery start next time */
  char **dropped;                /* URIs */
  guint dropping;                /* the idle source that opens them */
} VkfOpening;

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
  GtkWidget *smooth;
  VkfOpening opening;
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
/* Shows only for a banded picture. In the toolbar it would widen the window. */
GtkWidget *vkf_smooth_button_new(VkfDialog *self);
void vkf_toolbar_update(VkfDialog *self);

void vkf_opening_show_gallery(VkfDialog *self);
void vkf_opening_choose_file(VkfDialog *self);
void vkf_opening_paste(VkfDialog *self);
void vkf_opening_accept_drops(VkfDialog *self);
void vkf_opening_clear(VkfOpening *self);

GtkWidget *vkf_pages_new(VkfDialog *self);
void vkf_pages_update(VkfDialog *self);

VkfExplorer *vkf_placing_start(VkfDialog *self, const VkfScene *scene, void (*changed)(void *data));
GtkWidget *vkf_placing_choices_new(VkfDialog *self);
GtkWidget *vkf_placing_switch_new(VkfDialog *self);
void vkf_placing_add_look(VkfDialog *self, GtkWidget *page);
/* After any change of the call's keys. */
void vkf_placing_update(VkfDialog *self);
