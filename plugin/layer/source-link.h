/* What a low-poly layer remembers, in a parasite: its settings, and the drawable that it was made from. */
#pragma once

#include "base/error.h"
#include "host.h"
#include "image/geometry.h"

typedef struct {
  char *settings;
  VkfItem source; /* VKF_NONE if it is not in the image */
  VkfRect bounds; /* in the image: the part of the source that the layer shows */
} VkfLowpolyRecord;

gboolean vkf_lowpoly_record_exists(VkfItem layer);

/* Fails if the record is damaged. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_lowpoly_record_read(VkfLowpolyRecord *self, VkfItem layer, GError **error);
void vkf_lowpoly_record_clear(VkfLowpolyRecord *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfLowpolyRecord, vkf_lowpoly_record_clear)

/* Within an undo group, since it also marks the source. */
void vkf_lowpoly_record_write(const VkfLowpolyRecord *self, VkfItem layer);

void vkf_lowpoly_record_forget(VkfItem layer);
