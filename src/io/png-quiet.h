/* Handlers that keep libpng from printing: callers report its errors themselves, after the jump. */
#pragma once

#include <glib.h>
#include <png.h>

static inline void vkf_png_jump(png_structp png, G_GNUC_UNUSED const char *message) {
  png_longjmp(png, 1);
}

static inline void vkf_png_ignore(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message) {
}
