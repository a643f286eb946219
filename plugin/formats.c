#include "formats.h"

#include <glib.h>

static gboolean has_bytes(const Babl *buffer) {
  return babl_format_get_type(buffer, 0) == babl_type("u8");
}

static gboolean is_linear(const Babl *buffer) {
  return (babl_get_model_flags(buffer) & BABL_MODEL_FLAG_LINEAR) != 0;
}

VkfFormat vkf_format_for_srgb(const Babl *buffer) {
  return babl_format_is_palette(buffer) || (has_bytes(buffer) && !is_linear(buffer))
             ? (VkfFormat){VKF_PIXELS_RGBA8, babl_format("R'G'B'A u8")}
             : (VkfFormat){VKF_PIXELS_LINEAR_FLOAT, babl_format("RGBA float")};
}

VkfFormat vkf_format_for_own_colors(const Babl *buffer) {
  VkfFormat format = vkf_format_for_srgb(buffer);
  format.babl = babl_format_with_space(babl_get_name(format.babl), babl_format_get_space(buffer));
  return format;
}

/* Told that the pixels have the buffer's own curve and space, babl changes only the type of their numbers. */
VkfFormat vkf_format_for_data(const Babl *buffer) {
  if (babl_format_is_palette(buffer))
    return vkf_format_for_own_colors(buffer);
  const char *model = is_linear(buffer)                                           ? "RGBA"
                      : babl_get_model_flags(buffer) & BABL_MODEL_FLAG_PERCEPTUAL ? "R~G~B~A"
                                                                                  : "R'G'B'A";
  g_autofree char *name = g_strconcat(model, has_bytes(buffer) ? " u8" : " float", NULL);
  return (VkfFormat){has_bytes(buffer) ? VKF_PIXELS_RGBA8 : VKF_PIXELS_SRGB_FLOAT,
                     babl_format_with_space(name, babl_format_get_space(buffer))};
}
