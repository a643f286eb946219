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
