/* What the parts of the low-poly dialog share. */
#pragma once

#include "gtk/lowpoly/canvas.h"
#include "gtk/shared/dialog.h"

typedef struct {
  VkfDialog common;
  VkfLowpolyCanvas canvas;
  gboolean view_is_stale;
  char *svg_path;
  GStrv channels; /* their names */

  GtkWidget *look, *brushes, *no_strokes, *hint; /* the toolbar's */
  GtkWidget *shuffle, *file, *no_file, *mask;    /* the panel's */
} VkfLowpolyDialog;

static inline VkfLowpolyDialog *vkf_as_lowpoly_dialog(VkfDialog *dialog) {
  return (VkfLowpolyDialog *)dialog;
}

extern const VkfProcedure vkf_lowpoly_procedures[];

static inline const VkfStyle *vkf_lowpoly_dialog_style(const VkfLowpolyDialog *self) {
  return vkf_as_style(vkf_explorer_recipe(self->common.explorer));
}

/* Sets a key as a step of its own, and loads what it names. A failure changes nothing, and is shown. */
void vkf_lowpoly_dialog_set(VkfLowpolyDialog *self, const char *key, const char *text);

/* Around the canvas, which they add too. */
void vkf_lowpoly_toolbar_add(VkfLowpolyDialog *self);
void vkf_lowpoly_toolbar_update(VkfLowpolyDialog *self);

void vkf_lowpoly_panel_add(VkfLowpolyDialog *self);
void vkf_lowpoly_panel_update(VkfLowpolyDialog *self);

/* For a reopened layer: what it was made from, and whether to replace it. */
void vkf_lowpoly_origin_add(VkfLowpolyDialog *self);
