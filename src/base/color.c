#include "base/color.h"

#include <math.h>

gboolean vkf_color_parse(const char *text, VkfColor *color) {
  if (g_ascii_strcasecmp(text, "transparent") == 0) {
    *color = (VkfColor){0};
    return TRUE;
  }
  if (*text++ != '#')
    return FALSE;
  size_t length = strlen(text), width = length > 8 ? 4 : 2;
  if (strspn(text, "0123456789abcdefABCDEF") != length || (length != 3 * width && length != 4 * width))
    return FALSE;
  color->rgba[3] = 1;
  for (size_t channel = 0; channel < length / width; channel++) {
    int value = 0;
    for (size_t digit = 0; digit < width; digit++)
      value = 16 * value + g_ascii_xdigit_value(*text++);
    color->rgba[channel] = value / (width == 2 ? 255.0 : 65535.0);
  }
  return TRUE;
}

gboolean vkf_color_parse_loosely(const char *text, VkfColor *color) {
  size_t length = strlen(text);
  if (*text == '#' && length == 4)
    return vkf_color_parse((char[]){'#', text[1], text[1], text[2], text[2], text[3], text[3], '\0'}, color);
  g_autofree char *marked = g_strconcat(length == 6 || length == 8 ? "#" : "", text, NULL);
  return vkf_color_parse(marked, color);
}

VkfColor vkf_color_round(VkfColor color) {
  for (int i = 0; i < 4; i++)
    color.rgba[i] = round(255 * CLAMP(color.rgba[i], 0, 1)) / 255;
  return color;
}

char *vkf_color_format(VkfColor color) {
  unsigned words[4];
  gboolean bytes_suffice = TRUE;
  for (int i = 0; i < 4; i++) {
    words[i] = (unsigned)lround(CLAMP(color.rgba[i], 0, 1) * 65535);
    bytes_suffice &= words[i] % 257 == 0;
  }
  if (!(words[0] | words[1] | words[2] | words[3]))
    return g_strdup("transparent");
  GString *text = g_string_new("#");
  for (int i = 0; i < (words[3] == 65535 ? 3 : 4); i++)
    g_string_append_printf(text, "%0*x", bytes_suffice ? 2 : 4, bytes_suffice ? words[i] / 257 : words[i]);
  return g_string_free(text, FALSE);
}
