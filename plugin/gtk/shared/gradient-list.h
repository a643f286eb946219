/* Choosing a gradient from a list of many. The preview shows the highlighted one at once. */
#pragma once

#include "gtk/shared/gradient-setting.h"

/* Starts at GIMP's active gradient. */
void vkf_gradient_choose_from_gimp(const VkfGradientSetting *setting);

/* Takes a palette file's gradient, and asks which if the file has entries. */
void vkf_gradient_choose_from_file(const VkfGradientSetting *setting, const char *path);
