/* The low-poly dialog's steps, for Undo and Redo. */
#pragma once

#include "lowpoly/request.h"

typedef struct {
  GArray *steps; /* of VkfLowpolyRequest */
  guint at;
  char *last_key;
} VkfLowpolyHistory;

void vkf_lowpoly_history_init(VkfLowpolyHistory *self, const VkfLowpolyRequest *first);
void vkf_lowpoly_history_clear(VkfLowpolyHistory *self);

/* Changes of one `key` in a row, as from a slider, make one step. With NULL, each is its own. */
void vkf_lowpoly_history_add(VkfLowpolyHistory *self, const VkfLowpolyRequest *request, const char *key);

/* `way` is -1 or 1. */
gboolean vkf_lowpoly_history_can_travel(const VkfLowpolyHistory *self, int way);

/* Replaces `request`, if there is such a step. */
gboolean vkf_lowpoly_history_travel(VkfLowpolyHistory *self, int way, VkfLowpolyRequest *request);
