/* From a file's colors to the RGB space that we work in, and between that and sRGB.
 *
 * Numbers under an ordinary RGB profile are left as they are, so that an output can keep the profile and all
 * its colors. Those with a curve unlike sRGB's, and floats, keep their primaries. All others become sRGB. */
#pragma once

#include "io/picture-file.h"

typedef struct {
  GBytes *profile;          /* of the working space; NULL for sRGB */
  int pixels;               /* the VKF_PIXELS_* that come out */
  gboolean changes_pixels;  /* or else the file's strips serve as they are */
  gboolean ignores_profile; /* which is damaged, or for another kind of picture */

  const VkfPictureFile *file;
  void *from_file, *to_srgb, *from_srgb; /* Little CMS's transforms, or NULL */
} VkfConversion;

/* It borrows `file`. Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_conversion_init(VkfConversion *self, const VkfPictureFile *file, GError **error);
void vkf_conversion_clear(VkfConversion *self);

/* Only if it changes pixels. */
void vkf_conversion_apply(const VkfConversion *self, const void *stored, void *pixels, size_t count);

void vkf_conversion_to_srgb(const VkfConversion *self, VkfLinear *colors, size_t count);
VkfColor vkf_conversion_from_srgb(const VkfConversion *self, VkfColor color);
