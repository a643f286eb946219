/* The low-poly filter's dialog. */
#pragma once

#include "io/lowpoly-request.h"
#include "mesh/sketch.h"

/* Edits `request`, and returns whether OK was pressed. */
gboolean vkf_lowpoly_dialog_run(VkfLowpolyRequest *request, const VkfSketch *sketch);
