/* The pixels of one order, painted from one plan as they are asked for. GIMP copies a filter for each export
 * and undo step, so equal orders share a picture. Any thread may use one. */
#pragma once

#include "gegl/order.h"

typedef struct VkfLivePicture VkfLivePicture;

/* Takes the order's strings. */
VkfLivePicture *vkf_live_picture_get(VkfOrder *order);
VkfLivePicture *vkf_live_picture_ref(VkfLivePicture *self);
void vkf_live_picture_unref(VkfLivePicture *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfLivePicture, vkf_live_picture_unref)

/* What the order came to, borrowed from the picture; NULL until it is read, or if it cannot be. */
const VkfRecipe *vkf_live_picture_recipe(VkfLivePicture *self);

typedef struct {
  GeglBuffer *buffer; /* NULL once the picture has failed */
  char *message;      /* why, or a warning; or NULL */
  gboolean is_news;   /* no caller has had this message yet */
} VkfPainted;

/* Paints at least `area`, on a thread that is given up if it adds no pixels within the order's time limit.
 * The buffer is borrowed from the picture, and the message is the caller's. */
VkfPainted vkf_live_picture_paint(VkfLivePicture *self, const GeglRectangle *area);
