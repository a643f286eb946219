/* Presets of GIMP's Fractal Explorer. */
#include "escape/import/fields.h"

#include "escape/abi.h"
#include "escape/scene/view.h"
#include "image/gradient.h"

#include <math.h>

enum { LAST_ENTRY = 255, MOST_STOPS = 1024 };

/* How much thinner than the other a side of no length is made. */
#define SLIVER 1e-8

typedef struct {
  int mode;
  double stretch;
  gboolean invert;
} Channel;

static void read_lines(VkfFields *fields, const char *text) {
  g_auto(GStrv) lines = vkf_split_lines(text);
  guint at = 0;
  while (!*lines[at])
    at++;
  if (!g_str_has_prefix(lines[at], "Fractal Explorer Plug-In Version 2"))
    vkf_fields_refuse(fields, _("only version 2 of Fractal Explorer's presets can be read"));
  for (at++; lines[at]; at++) {
    if (g_ascii_strcasecmp(lines[at], "<EOF>") == 0)
      return;
    if (*lines[at] != '#')
      vkf_fields_add_line(fields, lines[at], at + 1);
  }
  /* Without the closing line, a last number that the file ends in may have lost digits. */
  if (g_hash_table_size(fields->values) == 0 || (*lines[at - 1] && *lines[at - 1] != '#'))
    vkf_fields_refuse(fields, _("the preset is cut short: it has no <EOF> line"));
  vkf_import_warn(fields->import, _("the preset has no <EOF> line, so it may be incomplete"));
}

static void read_formula(VkfFields *fields) {
  static const char *const formulas[] = {"mandelbrot", "mandelbrot", "barnsley-1", "barnsley-2", "barnsley-3",
                                         "spider",     "man-o-war",  "lambda",     "sierpinski"};
  int type = vkf_fields_integer(fields, "fractaltype", 0, 0, G_N_ELEMENTS(formulas) - 1);
  vkf_scene_set(fields->scene, "formula", formulas[type], NULL);
  fields->scene->julia = type > 0;
  fields->scene->bailout = 2;
  fields->scene->iterations = (int)vkf_fields_number(fields, "iter", 50, 1, VKF_MAX_ITERATIONS);
  vkf_fields_copy(fields, "cx", "-0.75", "julia-re");
  vkf_fields_copy(fields, "cy", "-0.2", "julia-im");
}

/* The rectangle is stretched over the layer, with xmin at the left and ymin at the top. */
static void read_view(VkfFields *fields) {
  const double far = VKF_MAX_COORDINATE;
  double left = vkf_fields_number(fields, "xmin", -2, -far, far),
         right = vkf_fields_number(fields, "xmax", 2, -far, far);
  double top = vkf_fields_number(fields, "ymin", -1.5, -far, far);
  double bottom = vkf_fields_number(fields, "ymax", 1.5, -far, far);
  double width = fabs(right - left), height = fabs(bottom - top);
  if (width == 0 && height == 0) {
    vkf_fields_refuse(fields, _("the view is a single point: xmin equals xmax, and ymin equals ymax"));
    return;
  }
  if (width == 0 || height == 0)
    vkf_import_warn(fields->import,
                    _("one side of the view has no length, so it was made very short instead"));
  width = width > 0 ? width : height * SLIVER;
  height = height > 0 ? height : width * SLIVER;
  VkfScene *scene = fields->scene;
  vkf_fields_set(fields, "re", (left + right) / 2);
  vkf_fields_set(fields, "im", (top + bottom) / 2);
  vkf_fields_set(fields, "zoom", 4 / height);
  vkf_fields_set(fields, "aspect", width / height);
  scene->rotation = right < left ? 180 : 0;
  scene->flip = (bottom >= top) != (right < left);
}

static Channel read_channel(VkfFields *fields, const char *color, int usual_mode) {
  g_autofree char *mode = g_strconcat(color, "mode", NULL);
  g_autofree char *stretch = g_strconcat(color, "stretch", NULL);
  g_autofree char *invert = g_strconcat(color, "invert", NULL);
  return (Channel){vkf_fields_integer(fields, mode, usual_mode, 0, 2),
                   vkf_fields_number(fields, stretch, 128, 0, 500),
                   vkf_fields_integer(fields, invert, 0, 0, 1)};
}

static double channel_at(Channel channel, int entry) {
  double u = entry / 128.0, amplitude = 127.5 * channel.stretch / 128;
  double wave = channel.mode == 0 ? sin(G_PI * (u - 1)) : cos(G_PI * (u - 1));
  double level = MIN(trunc(channel.mode == 2 ? amplitude * u : trunc(amplitude) * (1 + wave)), 255);
  return (channel.invert ? 255 - level : level) / 255;
}

static VkfGradient *active_gradient(VkfFields *fields) {
  VkfGradientFinder finder = fields->import->loader->finder;
  g_autofree char *stops = finder ? finder(NULL, NULL) : NULL;
  if (!stops)
    vkf_import_warn(fields->import,
                    _("the preset uses GIMP's active gradient; the default one is used instead"));
  return vkf_gradient_parse(stops ? stops : vkf_builtin_gradients[0].stops, NULL);
}

/* Count n + 1 has entry 255 n / limit of the palette, and the interior has the last. */
static void read_colors(VkfFields *fields) {
  VkfScene *scene = fields->scene;
  Channel channels[] = {read_channel(fields, "red", 1), read_channel(fields, "green", 1),
                        read_channel(fields, "blue", 0)};
  g_autoptr(VkfGradient) gradient =
      vkf_fields_integer(fields, "colormode", 0, 0, 1) ? active_gradient(fields) : NULL;
  int steps = scene->iterations <= MOST_STOPS ? scene->iterations : LAST_ENTRY;
  g_autofree VkfGradientStop *stops = g_new(VkfGradientStop, (size_t)steps + 1);
  for (int n = 0; n <= steps; n++) {
    int entry = LAST_ENTRY * n / steps;
    VkfColor waves = {
        {channel_at(channels[0], entry), channel_at(channels[1], entry), channel_at(channels[2], entry), 1}};
    stops[n] = (VkfGradientStop){
        (double)n / steps,
        gradient ? vkf_gradient_at(gradient, MIN((double)entry / LAST_ENTRY, 1 - 1e-9)) : waves};
  }
  scene->interior = stops[steps].color;
  vkf_scene_set(scene, "coloring", "bands", NULL);
  scene->transfer = VKF_TRANSFER_LINEAR;
  scene->color_start = 1;
  scene->period = scene->iterations;
  scene->antialias = 1;
  scene->dither = FALSE;
  vkf_fields_set_gradient(fields, vkf_gradient_text(stops, (size_t)steps + 1, (VkfBlend){0}));
}

gboolean vkf_import_explorer(VkfImport *self, const char *text, GError **error) {
  VkfFields fields = vkf_fields_new(self);
  read_lines(&fields, text);
  read_formula(&fields);
  read_view(&fields);
  read_colors(&fields);
  return vkf_fields_finish(&fields, error);
}
