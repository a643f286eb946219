/* ICC profiles. Those that are made here always have the same bytes, and are NULL without memory. */
#pragma once

#include <glib.h>
#include <lcms2.h>

typedef cmsHPROFILE VkfProfile;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(VkfProfile, cmsCloseProfile, NULL)

/* NULL if `bytes` is NULL or damaged. */
VkfProfile vkf_profile_open(GBytes *bytes);

/* The primaries of sRGB, with its curve or with a straight one. */
GBytes *vkf_profile_new_srgb(gboolean linear);

/* The same with the primaries of `model`; NULL if it has none, or sRGB's. */
GBytes *vkf_profile_new_with_primaries(VkfProfile model, gboolean linear);

/* From the chromaticities x and y of white, red, green and blue, and the power that makes numbers linear. */
GBytes *vkf_profile_new_rgb(const double xy[8], double exponent);
