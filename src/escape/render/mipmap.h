/* A trap's picture at every size, as shaders/escape/picture.glsl reads it.
 *
 * The first texel has, as floats, the width, the height, the longer of them and the last level. Then each
 * level has a texel with where it starts, its columns and its rows. Each texel of a level holds the four
 * pixels around one corner, so that one fetch serves for blending them. */
#pragma once

#include <glib.h>

/* From the setting trap-pixels; NULL is a picture of nothing. */
GBytes *vkf_mipmap_bake(const char *pixels);
