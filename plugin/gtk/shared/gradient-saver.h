/* Saving a gradient among GIMP's own. */
#pragma once

#include "gtk/shared/gradient-setting.h"

/* Asks for a name, which the recipe's gradient then has too. */
void vkf_gradient_save_in_gimp(const VkfGradientSetting *setting);
