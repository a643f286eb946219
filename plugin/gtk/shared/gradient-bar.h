/* A gradient with its handles, for the mouse and the keyboard. */
#pragma once

#include "explore/stop-editor.h"
#include "gtk/shared/toolkit.h"

/* `selected` is called when another handle is selected without a change of the recipe. */
GtkWidget *vkf_gradient_bar_new(VkfStopEditor *stops, VkfExplorer *explorer, void (*selected)(void *data),
                                void *data);

/* Over checks. */
GdkPixbuf *vkf_gradient_swatch(const VkfGradient *gradient, VkfSize pixels);
