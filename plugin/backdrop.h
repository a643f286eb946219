/* Shows a picture as it will look in the image. GIMP itself composes it, in a small copy of the image, so
 * that every mode, mask, group and filter counts. */
#pragma once

#include "call.h"
#include "target.h"

#include <cairo.h>

typedef struct VkfBackdrop VkfBackdrop;

/* `target` may be a channel's. The copy is made when it is first needed. */
VkfBackdrop *vkf_backdrop_new(const VkfTarget *target, const VkfCall *keys);
void vkf_backdrop_free(VkfBackdrop *self);

/* Replaces `picture`, an ARGB32 surface in sRGB that covers the target's bounds, by the image around it. */
void vkf_backdrop_compose(VkfBackdrop *self, cairo_surface_t *picture);
