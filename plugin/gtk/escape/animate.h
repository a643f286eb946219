/* The Animate window: plays the motion from a marked start to the present view, and makes a movie of it. */
#pragma once

#include "gtk/shared/dialog.h"

/* For frames as layers, this fills the setup's `movie` and answers the main dialog with OK. */
void vkf_animate_run(VkfDialog *dialog);
