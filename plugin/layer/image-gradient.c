#include "layer/image-gradient.h"

#include "image/gradient.h"
#include "image/main-colors.h"
#include "layer/drawable-source.h"

/* The source leaves it in the image's own color space. */
static VkfColor in_srgb(const VkfSource *source, VkfColor color) {
  VkfLinear linear = {0, 0, 0, 1};
  for (int i = 0; i < 3; i++)
    linear[i] = (float)vkf_srgb_to_linear(color.rgba[i]);
  vkf_source_to_srgb(source, &linear, 1);
  for (int i = 0; i < 3; i++)
    color.rgba[i] = vkf_linear_to_srgb(linear[i]);
  return color;
}

char *vkf_gradient_from_image(VkfImage image, GError **error) {
  VkfTarget target;
  if (!vkf_target_find(&target, image, VKF_NONE, FALSE, error))
    return NULL;
  g_auto(VkfDrawableSource) source;
  g_autoptr(GArray) colors =
      vkf_drawable_source_init(&source, &target, error) ? vkf_main_colors(&source.source, error) : NULL;
  if (!colors)
    return NULL;
  VkfColor *found = (void *)colors->data;
  for (guint i = 0; i < colors->len; i++)
    found[i] = vkf_color_round(in_srgb(&source.source, found[i]));
  return vkf_gradient_text_from_colors(found, colors->len, (VkfBlend){.smooth = TRUE, .oklab = TRUE});
}
