/* The 256 colors of a parameter entry. */
#include "escape/import/fractint.h"

#include "image/gradient.h"

enum { UNSET_LEVEL = 40 };

static VkfColor vga_color(const int levels[3]) {
  VkfColor color = {{[3] = 1}};
  for (int i = 0; i < 3; i++)
    color.rgba[i] = (levels[i] << 2 | levels[i] >> 4) / 255.0;
  return color;
}

/* What the VGA card starts with: 16 colors of the EGA, 16 grays, and 9 rings of 24 hues. */
static VkfColor usual_color(int entry) {
  static const int grays[] = {0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63};
  static const int rings[][5] = {{0, 16, 31, 47, 63},  {31, 39, 47, 55, 63},
                                 {45, 49, 54, 58, 63}, {0, 7, 14, 21, 28},
                                 {14, 17, 21, 24, 28}, {20, 22, 24, 26, 28},
                                 {0, 4, 8, 12, 16},    {8, 10, 12, 14, 16},
                                 {11, 12, 13, 15, 16}, {0}};
  const int brown = 6, hues = 24;
  int levels[3];
  for (int i = 0; i < 3; i++)
    if (entry < 16) {
      levels[i] = entry == brown && i == 1 ? 21 : 42 * (entry >> (2 - i) & 1) + 21 * (entry >> 3);
    } else if (entry < 32) {
      levels[i] = grays[entry - 16];
    } else {
      int from_darkest = (entry - 32 + 4 + 16 * i) % hues;
      levels[i] = rings[(entry - 32) / hues][CLAMP(MIN(from_darkest, hues - from_darkest) - 4, 0, 4)];
    }
  return vga_color(levels);
}

/* Three digits of six bits, or # and three of eight. Returns the length, or 0. */
static size_t read_levels(const char *text, int levels[3]) {
  static const char digits[] = G_CSET_DIGITS G_CSET_A_2_Z "_`" G_CSET_a_2_z;
  gboolean is_hex = *text == '#';
  if (is_hex ? strspn(text + 1, G_CSET_DIGITS "abcdefABCDEF") < 6 : strspn(text, digits) < 3)
    return 0;
  for (size_t i = 0; i < 3; i++)
    levels[i] = is_hex ? g_ascii_xdigit_value(text[1 + 2 * i]) * 16 + g_ascii_xdigit_value(text[2 + 2 * i])
                       : (int)(strchr(digits, text[i]) - digits);
  return is_hex ? 7 : 3;
}

/* <n> stands for that many colors between its neighbors. Returns where the text stops making sense. */
static const char *decode(const char *text, VkfColor *palette) {
  int levels[VKF_PAR_COLORS][3], count = 0;
  gboolean is_hex = strchr(text, '#') != NULL;
  while (*text) {
    char *end = (char *)text;
    guint64 between = *text == '<' && count > 0 ? g_ascii_strtoull(text + 1, &end, 10) : 0;
    if (between >= (guint64)(VKF_PAR_COLORS - count) || (end > text && *end++ != '>'))
      break;
    int last = count + (int)between, spread = (int)between + 1;
    size_t length = read_levels(end, levels[last]);
    if (length == 0)
      break;
    for (int k = 1; k < spread; k++)
      for (int i = 0; i < 3; i++)
        levels[count - 1 + k][i] =
            (k * levels[last][i] + (spread - k) * levels[count - 1][i] + spread / 2) / spread;
    count = last + 1;
    text = end + length;
  }
  for (int entry = 0; entry < VKF_PAR_COLORS; entry++) {
    const int *of = entry < count ? levels[entry] : (int[]){UNSET_LEVEL, UNSET_LEVEL, UNSET_LEVEL};
    palette[entry] = is_hex ? (VkfColor){{of[0] / 255.0, of[1] / 255.0, of[2] / 255.0, 1}} : vga_color(of);
  }
  return text;
}

static void read_map(VkfPar *self, const char *name, VkfColor *palette) {
  g_autofree char *path = vkf_import_find_beside(self->fields.import, name, ".map", "map");
  if (!path) {
    g_autofree char *shown = vkf_excerpt(name);
    if (g_ascii_strcasecmp(name, "default.map") != 0)
      vkf_import_warn(self->fields.import, _("the palette %s is not beside this file, and was left out"),
                      shown);
    return;
  }
  g_autoptr(VkfRecipe) base = vkf_recipe_new(&vkf_escape_kind);
  g_autoptr(VkfScene) scene = (VkfScene *)vkf_recipe_load(path, base, &(VkfLoader){0}, &self->fields.error);
  g_autoptr(VkfGradient) map = scene ? vkf_gradient_parse(scene->gradient_stops, NULL) : NULL;
  for (size_t entry = 0; map && entry < VKF_PAR_COLORS; entry++)
    palette[entry] = entry < map->count ? map->stops[entry].color : vga_color((int[]){10, 10, 10});
}

void vkf_par_read_palette(VkfPar *self, VkfColor palette[VKF_PAR_COLORS]) {
  for (int entry = 0; entry < VKF_PAR_COLORS; entry++)
    palette[entry] = usual_color(entry);
  const char *colors = vkf_fields_text(&self->fields, "colors", NULL);
  const char *map = !colors          ? vkf_fields_text(&self->fields, "map", NULL)
                    : *colors == '@' ? colors + 1
                                     : NULL;
  const char *rest = colors && !map ? decode(colors, palette) : "";
  if (map && !self->fields.error)
    read_map(self, map, palette);
  g_autofree char *shown = vkf_excerpt(rest);
  if (*rest)
    vkf_fields_refuse(&self->fields,
                      _("colors: at '%s': expected at most 256 colors of three characters each"), shown);
}
