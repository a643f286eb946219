#include "gtk/shared/screen.h"

#define FORMAT babl_format("R'G'B'A u8")
#define KEPT "vkf-screen"

typedef struct {
  GimpColorTransform *transform; /* NULL if none is needed */
} Screen;

static void free_screen(void *data) {
  Screen *screen = data;
  g_clear_object(&screen->transform);
  g_free(screen);
}

/* Bytes are read as they are stored. Anything else is made linear, and given the curve of sRGB. */
static GimpColorProfile *profile_of(VkfImage image) {
  GimpColorProfile *own =
      image != VKF_NONE && gimp_image_is_valid(image) ? gimp_image_get_color_profile(image) : NULL;
  gboolean is_rgb = own && gimp_color_profile_is_rgb(own);
  if (is_rgb && gimp_image_get_precision(image) == GIMP_PRECISION_U8_NON_LINEAR)
    return own;
  GimpColorProfile *profile = is_rgb ? gimp_color_profile_new_srgb_trc_from_color_profile(own) : NULL;
  g_clear_object(&own);
  return profile ? profile : gimp_color_profile_new_rgb_srgb();
}

static const Screen *screen_of(GtkWidget *widget, VkfImage image) {
  Screen *screen = g_object_get_data(G_OBJECT(widget), KEPT);
  if (screen)
    return screen;
  g_autoptr(GObject) config = G_OBJECT(gimp_get_color_configuration());
  g_autoptr(GObject) profile = G_OBJECT(profile_of(image));
  screen = g_new(Screen, 1);
  screen->transform =
      vkf_widget_color_transform(widget, GIMP_COLOR_CONFIG(config), GIMP_COLOR_PROFILE(profile), FORMAT);
  g_object_set_data_full(G_OBJECT(widget), KEPT, screen, free_screen);
  return screen;
}

void vkf_screen_convert(GtkWidget *widget, cairo_surface_t *surface, VkfImage image) {
  GimpColorTransform *transform = screen_of(widget, image)->transform;
  if (!transform)
    return;
  cairo_surface_flush(surface);
  long count = (long)cairo_image_surface_get_width(surface) * cairo_image_surface_get_height(surface);
  /* In place, GIMP 2.10's transform gives wrong colors. */
  g_autofree guint8 *straight = g_malloc_n((size_t)count, 4);
  g_autofree guint8 *converted = g_malloc_n((size_t)count, 4);
  babl_process(babl_fish("cairo-ARGB32", FORMAT), cairo_image_surface_get_data(surface), straight, count);
  gimp_color_transform_process_pixels(transform, FORMAT, straight, FORMAT, converted, (size_t)count);
  babl_process(babl_fish(FORMAT, "cairo-ARGB32"), converted, cairo_image_surface_get_data(surface), count);
  cairo_surface_mark_dirty(surface);
}
