/* What the reader and the writer of PNG files share. */
#pragma once

#include <glib.h>
#include <png.h>

/* Of the text chunks that hold its scene, and which part of an image it is. */
#define VKF_PNG_KEYWORD "vkfractal"
#define VKF_PNG_REGION_KEYWORD "vkfractal-region"

/* These keep libpng from printing: callers report its errors themselves, after the jump. */
static inline void vkf_png_jump(png_structp png, G_GNUC_UNUSED const char *message) {
  png_longjmp(png, 1);
}

static inline void vkf_png_ignore(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message) {
}
