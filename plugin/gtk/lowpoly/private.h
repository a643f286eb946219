/* What the parts of the low-poly dialog share. */
#pragma once

#include "explore/lowpoly-history.h"
#include "gtk/lowpoly/canvas.h"
#include "gtk/lowpoly/dialog.h"
#include "gtk/shared/shell.h"

typedef struct {
  VkfShell shell;
  VkfLowpolyCanvas canvas;
  const VkfLowpolySetup *setup;
  VkfLowpolyRequest *request;
  VkfCall *call;
  VkfLowpolyHistory history;
  VkfLowpolyPreviewer *previewer;
  gboolean previewing, view_is_stale;
  char *svg_path;

  GtkWidget *look, *brushes, *no_strokes, *undo, *redo, *hint;          /* the toolbar's */
  GtkWidget *shuffle, *file, *no_file, *matters, *mask, *paint_warning; /* the panel's */
} VkfLowpolyDialog;

/* Sets a key as a step of its own, and loads what it names. A failure changes nothing, and is shown. */
void vkf_lowpoly_dialog_set(VkfLowpolyDialog *self, const char *key, const char *text);
void vkf_lowpoly_dialog_travel(VkfLowpolyDialog *self, int way);
void vkf_lowpoly_dialog_preview(void *dialog);

/* Around the canvas, which they add too. */
void vkf_lowpoly_toolbar_add(VkfLowpolyDialog *self, GtkWidget *box);
void vkf_lowpoly_toolbar_update(VkfLowpolyDialog *self);

void vkf_lowpoly_panel_add(VkfLowpolyDialog *self, GtkWidget *box);
void vkf_lowpoly_panel_update(VkfLowpolyDialog *self);

/* For a reopened layer: what it was made from, and whether to replace it. */
void vkf_lowpoly_origin_add(VkfLowpolyDialog *self);
