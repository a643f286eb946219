/* A thumbnail by which a picture is recognized after it has been cropped, grown or scaled. */
#pragma once

#include "image/sketch.h"

GBytes *vkf_imprint_take(const VkfSource *picture, GError **error);

/* For taking one while the picture is made: a mosaic to fill, and then its imprint. */
VkfMosaic vkf_imprint_start(VkfSize size);
GBytes *vkf_imprint_finish(const VkfMosaic *mosaic);

typedef struct {
  VkfSize size;     /* of the picture that the imprint was taken from */
  VkfWindow window; /* where the present picture lies in that; all of it, if nothing else is known */
  gboolean painted; /* it has also changed in some other way */
} VkfFinding;

/* Fails for a damaged imprint. */
gboolean vkf_imprint_find(GBytes *imprint, const VkfSource *present, VkfFinding *finding, GError **error);

/* Whether `present` is all of that picture, at most scaled, and unpainted. */
gboolean vkf_imprint_resembles(GBytes *imprint, const VkfSource *present);
