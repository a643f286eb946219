/* Which part of a picture a window shows, and how large. Places are in the window's pixels. */
#pragma once

#include "image/geometry.h"

typedef struct {
  VkfSize picture, room;
  double zoom;               /* 1 fits the whole picture */
  double center_x, center_y; /* as shares of the picture */
} VkfLens;

/* Shows the whole picture. */
void vkf_lens_reset(VkfLens *self);

/* Keeps what is at (x, y) there, as far as the picture's borders allow. */
void vkf_lens_zoom(VkfLens *self, double x, double y, double factor);
void vkf_lens_pan(VkfLens *self, double right, double down);

/* Where the whole picture lies, which may reach far outside the window. */
VkfRect vkf_lens_area(const VkfLens *self);

/* The part of that area which shows, counted from its top left. */
VkfRect vkf_lens_visible(const VkfLens *self);
