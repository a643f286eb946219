/* What GIMP 2.10 and 3 do differently. The rest of the plug-in is written with GIMP 3's names. */
#pragma once

#include "base/color.h"

#include <libgimp/gimp.h>

#if GIMP_MAJOR_VERSION == 2
typedef gint32 VkfImage, VkfItem, VkfDisplay;
#define VKF_NONE (-1)
#define GIMP_PRECISION_U8_NON_LINEAR GIMP_PRECISION_U8_GAMMA
#define GIMP_PRECISION_U16_NON_LINEAR GIMP_PRECISION_U16_GAMMA
#define gimp_drawable_get_bpp gimp_drawable_bpp
#define gimp_drawable_get_height gimp_drawable_height
#define gimp_drawable_get_offsets gimp_drawable_offsets
#define gimp_drawable_get_width gimp_drawable_width
#define gimp_image_get_base_type gimp_image_base_type
#define gimp_image_get_height gimp_image_height
#define gimp_image_get_width gimp_image_width
#define gimp_item_get_by_id(id) (id)
#define gimp_item_get_id(item) (item)
#else
typedef GimpImage *VkfImage;
typedef GimpDisplay *VkfDisplay;
typedef void *VkfItem; /* a layer, a mask or a channel, which libgimp takes without a cast */
#define VKF_NONE NULL
#endif

/* Why the last call to GIMP failed. */
const char *vkf_host_error(void);

int vkf_host_colormap_size(VkfImage image);

/* Of VkfItem. */
GArray *vkf_host_channels(VkfImage image);

/* Appends the layers directly in `group`, or for VKF_NONE the image's outermost. */
void vkf_host_add_layers(GArray *items, VkfImage image, VkfItem group);

/* As far as the host can select several. */
GArray *vkf_host_selected_layers(VkfImage image);
void vkf_host_select_layers(VkfImage image, const VkfItem *layers, size_t count);

/* Whether it is only pixels, and not made from others, from text, a path or a file. */
gboolean vkf_host_is_plain_layer(VkfItem layer);

/* Even if its visibility is locked. */
void vkf_host_hide(VkfItem layer);

char **vkf_host_gradient_names(void);
char *vkf_host_active_gradient(void);

/* `count` colors of the gradient called `name`, or of the active one for NULL; or NULL. */
VkfColor *vkf_host_gradient_samples(const char *name, int count);

gboolean vkf_host_has_filters(VkfItem layer);

/* For a layer with filters of its own: a copy with those applied, in an image for the caller to delete.
 * Otherwise VKF_NONE. */
VkfItem vkf_host_filtered_copy(VkfItem layer);
