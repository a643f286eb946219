#include "image/surprise.h"

#include <math.h>

/* Hues are angles in OKLab, in degrees. */
enum { SHADOW_HUE = 285, SUNLIGHT_HUE = 95 };

/* A hue at the lightness where it glows, and how far its shadows and lights lean to other hues. Yellow and
 * lime turn to mud when they are only darkened. */
typedef struct {
  double hue, lightness, shadow_lean, light_lean;
} Pigment;

enum { CRIMSON, VERMILION, AMBER, GOLD, JADE, TEAL, AZURE, COBALT, VIOLET, ROSE };

static const Pigment pigments[] = {
    [CRIMSON] = {.hue = 20, .lightness = 0.58, .shadow_lean = -28, .light_lean = 38},
    [VERMILION] = {.hue = 40, .lightness = 0.65, .shadow_lean = -32, .light_lean = 38},
    [AMBER] = {.hue = 62, .lightness = 0.73, .shadow_lean = -36, .light_lean = 26},
    [GOLD] = {.hue = 80, .lightness = 0.77, .shadow_lean = -32, .light_lean = 14},
    [JADE] = {.hue = 162, .lightness = 0.68, .shadow_lean = 32, .light_lean = -28},
    [TEAL] = {.hue = 198, .lightness = 0.66, .shadow_lean = 36, .light_lean = -22},
    [AZURE] = {.hue = 235, .lightness = 0.66, .shadow_lean = 26, .light_lean = -22},
    [COBALT] = {.hue = 262, .lightness = 0.56, .shadow_lean = 12, .light_lean = -26},
    [VIOLET] = {.hue = 302, .lightness = 0.56, .shadow_lean = -16, .light_lean = 22},
    [ROSE] = {.hue = 355, .lightness = 0.64, .shadow_lean = -34, .light_lean = 34},
};

/* Pairs that go well together: mostly a cool and a warm one, and some neighbors. */
static const int pairs[][2] = {
    {TEAL, VERMILION}, {TEAL, AMBER},   {TEAL, ROSE},        {TEAL, CRIMSON},    {TEAL, GOLD},
    {TEAL, VIOLET},    {AZURE, AMBER},  {AZURE, ROSE},       {AZURE, VERMILION}, {AZURE, CRIMSON},
    {COBALT, GOLD},    {COBALT, AMBER}, {COBALT, JADE},      {COBALT, ROSE},     {JADE, GOLD},
    {JADE, AMBER},     {VIOLET, GOLD},  {VIOLET, AMBER},     {VIOLET, AZURE},    {CRIMSON, GOLD},
    {ROSE, AMBER},     {COBALT, TEAL},  {VIOLET, VERMILION},
};

/* `richness` is a share of the most chroma that sRGB has there, short of what looks like neon in the lights
 * and the darks. */
static VkfColor shade(double lightness, double richness, double hue) {
  double most_chroma = fmin(0.19, fmin(0.36 * lightness, 0.66 * (1 - lightness) + 0.01));
  double a = cos(hue * G_PI / 180), b = sin(hue * G_PI / 180), chroma = most_chroma;
  while (chroma > 0 && !vkf_oklab_is_in_srgb((VkfOklab){{lightness, chroma * a, chroma * b, 1}}))
    chroma -= most_chroma / 100;
  chroma *= richness;
  return vkf_color_round(vkf_oklab_to_color((VkfOklab){{lightness, chroma * a, chroma * b, 1}}));
}

enum { SHADOW, BODY, LIGHT, TONES };

/* Returns the hue of its shadow. */
static double mix_tones(GRand *random, int name, double richness, VkfColor tones[TONES]) {
  Pigment pigment = pigments[name];
  double hue = pigment.hue + g_rand_double_range(random, -9, 9);
  double lightness = pigment.lightness + g_rand_double_range(random, -0.05, 0.03);
  double lean = g_rand_double_range(random, 0.6, 1.3);
  tones[SHADOW] = shade(0.56 * lightness, richness, hue + lean * pigment.shadow_lean);
  tones[BODY] = shade(lightness, richness, hue);
  tones[LIGHT] = shade(0.62 + 0.37 * lightness, 0.9 * richness, hue + lean * pigment.light_lean);
  return hue + lean * pigment.shadow_lean;
}

static double between(double from, double to, double share) {
  return from + share * remainder(to - from, 360);
}

/* One color rises from the dark to a highlight, and the other falls back, so that the two never mix to gray.
 * The second is often the quieter. */
char *vkf_gradient_surprise(GRand *random) {
  const int *pair = pairs[g_rand_int_range(random, 0, G_N_ELEMENTS(pairs))];
  int first = g_rand_int_range(random, 0, 3) == 0;
  double richness = g_rand_double_range(random, 0.62, 1);
  double second_richness = richness * (g_rand_int_range(random, 0, 4) == 0 ? 0.4 : 0.95);
  VkfColor rising[TONES], falling[TONES];
  double shadow_hue = mix_tones(random, pair[first], richness, rising);
  mix_tones(random, pair[!first], second_richness, falling);
  VkfColor dark = shade(g_rand_double_range(random, 0.14, 0.22), 0.6, between(shadow_hue, SHADOW_HUE, 0.3));
  VkfColor highlight = shade(g_rand_double_range(random, 0.955, 0.985), 0.5, SUNLIGHT_HUE);

  double peak = g_rand_double_range(random, 0.48, 0.64), rest = 1 - peak;
  VkfGradientStop stops[] = {{0, dark},
                             {0.32 * peak, rising[SHADOW]},
                             {0.62 * peak, rising[BODY]},
                             {0.84 * peak, rising[LIGHT]},
                             {peak, highlight},
                             {peak + 0.2 * rest, falling[LIGHT]},
                             {peak + 0.44 * rest, falling[BODY]},
                             {peak + 0.72 * rest, falling[SHADOW]}};
  /* Some start from the highlight, which makes a pale ground. */
  double start = g_rand_int_range(random, 0, 6) == 0 ? peak : 0;
  for (size_t i = 0; i < G_N_ELEMENTS(stops); i++)
    stops[i].position = round(100 * fmod(stops[i].position - start + 1, 1)) / 100;
  qsort(stops, G_N_ELEMENTS(stops), sizeof *stops, vkf_compare_stops);
  return vkf_gradient_text(stops, G_N_ELEMENTS(stops), (VkfBlend){.smooth = TRUE, .oklab = TRUE});
}
