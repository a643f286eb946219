#include "image-gradient.h"

#include "drawable-source.h"
#include "image/gradient.h"
#include "image/main-colors.h"

/* The source leaves them in the image's own color space. */
static void convert_to_srgb(VkfImage image, const VkfDrawableSource *source, GArray *colors) {
  g_autoptr(GObject) profile = G_OBJECT(gimp_image_get_color_profile(image));
  if (!profile || !gimp_color_profile_is_rgb(GIMP_COLOR_PROFILE(profile)))
    return;
  g_autoptr(GObject) srgb = G_OBJECT(gimp_color_profile_new_rgb_srgb());
  const Babl *stored = gimp_drawable_get_format(source->drawable), *plain = babl_format("R'G'B'A double");
  const Babl *given = babl_format_with_space(
      source->source.pixels == VKF_PIXELS_RGBA8 ? "R'G'B'A double" : "R~G~B~A double", source->format);
  g_autoptr(GObject) transform =
      G_OBJECT(gimp_color_transform_new(GIMP_COLOR_PROFILE(profile), stored, GIMP_COLOR_PROFILE(srgb), plain,
                                        GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC,
                                        GIMP_COLOR_TRANSFORM_FLAGS_BLACK_POINT_COMPENSATION));
  if (!transform)
    return;
  g_autofree void *pixels = g_malloc_n(colors->len, (size_t)babl_format_get_bytes_per_pixel(stored));
  babl_process(babl_fish(given, stored), colors->data, pixels, colors->len);
  gimp_color_transform_process_pixels(GIMP_COLOR_TRANSFORM(transform), stored, pixels, plain, colors->data,
                                      colors->len);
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
  convert_to_srgb(image, &source, colors);
  VkfColor *found = (void *)colors->data;
  for (guint i = 0; i < colors->len; i++)
    found[i] = vkf_color_round(found[i]);
  return vkf_gradient_text_from_colors(found, colors->len, (VkfBlend){.smooth = TRUE, .oklab = TRUE});
}
