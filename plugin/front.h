/* What a kind adds to the plug-in: its procedures, and what its dialog has beside the common parts. A front
 * is a constant, vkf_NAME_front. */
#pragma once

#include "explore/previewer.h"
#include "layer/backdrop.h"
#include "procedures.h"

#include <gtk/gtk.h>

typedef struct VkfDialog VkfDialog; /* gtk/shared/dialog.h */

typedef struct {
  const VkfKind *kind;
  const VkfProcedure *procedures; /* ends with a NULL name */

  const char *title, *role, *manual_page;
  VkfSize largest_window;
  size_t dialog_size; /* of the kind's own struct, whose first member is a VkfDialog */

  GtkWidget *(*build)(VkfDialog *dialog); /* fills the shell, also by vkf_pages_add; returns the canvas */
  void (*clear)(VkfDialog *dialog);
  void (*show_recipe)(VkfDialog *dialog, gboolean is_new);    /* or else it has only been resolved */
  void (*aim)(VkfDialog *dialog, VkfPreviewRequest *request); /* says what the canvas shows */
  void (*hear)(VkfDialog *dialog, VkfPreviewEvent *event);

  /* All optional, but that a kind without a source sets a backdrop. */
  void (*prepare)(const VkfDialog *dialog, VkfRecipe *start);
  void (*before_edit)(VkfDialog *dialog, const char *key, const char *text);
  void (*forget_typing)(VkfDialog *dialog);
  char *(*read_pasted)(const VkfDialog *dialog, const char *text); /* as settings; NULL takes it as it is */
  void (*set_backdrop)(VkfDialog *dialog, VkfBackdrop *backdrop);
} VkfFront;

const VkfFront *vkf_front_of(const VkfKind *kind);
