/* A gradient setting of the dialog, as its widgets see it. */
#pragma once

#include "explore/explorer.h"
#include "gtk/shared/shell.h"
#include "kind/gradients.h"

typedef struct {
  const char *key; /* static */
  VkfExplorer *explorer;
  VkfShell *shell;
  VkfImage image; /* that the dialog is for, or VKF_NONE */
} VkfGradientSetting;

static inline const VkfKind *vkf_gradient_setting_kind(const VkfGradientSetting *self) {
  return vkf_explorer_recipe(self->explorer)->kind;
}

/* gradient-list.c: the preview shows the highlighted gradient at once. */

/* Starts at GIMP's active gradient. */
void vkf_gradient_choose_from_gimp(const VkfGradientSetting *setting);

/* Takes a palette file's gradient, and asks which if the file has entries. */
void vkf_gradient_choose_from_file(const VkfGradientSetting *setting, const char *path);

/* gradient-saver.c: asks for a name, which the recipe's gradient then has too. */
void vkf_gradient_save_in_gimp(const VkfGradientSetting *setting);
