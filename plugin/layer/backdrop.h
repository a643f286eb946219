/* Shows a picture as it will look in the image. GIMP itself composes it, in a small copy of the image, so
 * that every mode, mask, group and filter counts. */
#pragma once

#include "call.h"
#include "gpu/pool.h"
#include "kind/kind.h"
#include "layer/target.h"

#include <cairo.h>

typedef struct VkfBackdrop VkfBackdrop;

/* `target` may be a channel's. The copy is made when it is first needed. `keys` and `devices` are borrowed.
 */
VkfBackdrop *vkf_backdrop_new(const VkfTarget *target, const VkfCall *keys, VkfDevicePool *devices);
void vkf_backdrop_free(VkfBackdrop *self);

/* Before it composes. `changed` is called when a layer that shares the view has been rendered again. */
void vkf_backdrop_watch(VkfBackdrop *self, void (*changed)(void *data), void *data);

/* Whether it is such a copy, of any open dialog, rather than an image of the user's. */
gboolean vkf_image_is_backdrop(VkfImage image);

/* Replaces `picture`, an ARGB32 surface in sRGB that shows `recipe` over the target's bounds, by the image
 * around it. */
void vkf_backdrop_compose(VkfBackdrop *self, cairo_surface_t *picture, const VkfRecipe *recipe);
