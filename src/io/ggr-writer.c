#include "io/ggr-writer.h"

#include <math.h>

#define TOLERANCE (0.4 / 255)
#define SHORTEST_PIECE 1e-4

static void append_numbers(GString *text, const double *numbers, int count) {
  for (int i = 0; i < count; i++) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "%s ", g_ascii_formatd(digits, sizeof digits, "%.6f", numbers[i]));
  }
}

static VkfColor color_before(const VkfGradient *gradient, double position) {
  return vkf_gradient_at(gradient, position * VKF_GRADIENT_END);
}

static gboolean is_straight(const VkfGradient *gradient, double left, double right) {
  VkfColor from = vkf_gradient_at(gradient, left), to = color_before(gradient, right);
  for (int eighth = 1; eighth < 8; eighth++) {
    double t = eighth / 8.0;
    VkfColor color = vkf_gradient_at(gradient, left + t * (right - left));
    for (int i = 0; i < 4; i++)
      if (fabs((1 - t) * from.rgba[i] + t * to.rgba[i] - color.rgba[i]) > TOLERANCE)
        return FALSE;
  }
  return TRUE;
}

gboolean vkf_gradient_save_ggr(const VkfGradient *gradient, const char *name, const char *path,
                               GError **error) {
  g_autoptr(GString) pieces = g_string_new(NULL);
  guint count = 0;
  double left = 0;
  for (size_t next = 0; next <= gradient->count; next++) {
    double end = next < gradient->count ? gradient->stops[next].position : 1;
    for (; left < end; count++) {
      double right = end;
      while (right - left > SHORTEST_PIECE && !is_straight(gradient, left, right))
        right = left + 0.75 * (right - left);
      VkfColor from = vkf_gradient_at(gradient, left), to = color_before(gradient, right);
      append_numbers(pieces, (double[]){left, (left + right) / 2, right}, 3);
      append_numbers(pieces, from.rgba, 4);
      append_numbers(pieces, to.rgba, 4);
      g_string_append(pieces, "0 0\n");
      left = right;
    }
  }
  g_autofree char *one_line = g_strdelimit(g_strdup(name), "\r\n", ' ');
  g_autofree char *text = g_strdup_printf("GIMP Gradient\nName: %s\n%u\n%s", one_line, count, pieces->str);
  return g_file_set_contents(path, text, -1, error);
}
