/* The low-poly filter's dialog. */
#pragma once

#include "call.h"
#include "lowpoly/sketch.h"
#include "request/lowpoly.h"

/* Edits `request`, and returns whether OK was pressed. */
gboolean vkf_lowpoly_dialog_run(VkfLowpolyRequest *request, VkfCall *call, const VkfSketch *sketch);
