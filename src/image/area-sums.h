/* The mean color of any rectangle of a picture, in constant time. */
#pragma once

#include "image/source.h"

/* A picture as the means of square cells; those at the right and the bottom may be cut short. */
typedef struct {
  VkfSize size; /* in pixels */
  int cell;
  VkfSize cells;
  VkfLinear *means;
} VkfMosaic;

/* Black, with the smallest cells of which there are about `most_cells` at most. */
VkfMosaic vkf_mosaic_new(VkfSize size, int most_cells);
gboolean vkf_mosaic_read(VkfMosaic *self, const VkfSource *source, GError **error);
/* The same, piece by piece, for a picture that passes by only once. The strip has whole rows. */
gboolean vkf_mosaic_add(VkfMosaic *self, const VkfStrip *strip, int pixels, GError **error);
void vkf_mosaic_clear(VkfMosaic *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfMosaic, vkf_mosaic_clear)

typedef struct VkfAreaSums VkfAreaSums;

/* Free it with g_free. */
VkfAreaSums *vkf_area_sums_new(const VkfMosaic *mosaic);

/* Of the part that lies in the picture. */
VkfLinear vkf_area_mean(const VkfAreaSums *self, VkfWindow window);
