/* ICC profiles for the pictures that we write. */
#pragma once

#include <glib.h>

/* The primaries of sRGB, with its curve or with a straight one. Always the same bytes; NULL without memory.
 */
GBytes *vkf_profile_new_srgb(gboolean linear);
