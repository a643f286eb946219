#include "image/oklab.h"

#include "image/linear.h"

#include <math.h>

static const double rgb_to_cones[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                          {0.2119034982, 0.6806995451, 0.1073969566},
                                          {0.0883024619, 0.2817188376, 0.6299787005}};
static const double roots_to_lab[3][3] = {{0.2104542553, 0.7936177850, -0.0040720468},
                                          {1.9779984951, -2.4285922050, 0.4505937099},
                                          {0.0259040371, 0.7827717662, -0.8086757660}};
static const double lab_to_roots[3][3] = {
    {1, 0.3963377774, 0.2158037573}, {1, -0.1055613458, -0.0638541728}, {1, -0.0894841775, -1.2914855480}};
static const double cones_to_rgb[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                          {-1.2684380046, 2.6097574011, -0.3413193965},
                                          {-0.0041960863, -0.7034186147, 1.7076147010}};

static double dot(const double *a, const double *b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

VkfOklab vkf_oklab_from_color(VkfColor color) {
  double linear[3], roots[3];
  for (int i = 0; i < 3; i++)
    linear[i] = vkf_srgb_to_linear(color.rgba[i]);
  for (int i = 0; i < 3; i++)
    roots[i] = cbrt(dot(rgb_to_cones[i], linear));
  return (VkfOklab){
      {dot(roots_to_lab[0], roots), dot(roots_to_lab[1], roots), dot(roots_to_lab[2], roots), color.rgba[3]}};
}

static void to_linear(VkfOklab color, double linear[3]) {
  double cones[3];
  for (int i = 0; i < 3; i++) {
    double root = dot(lab_to_roots[i], color.laba);
    cones[i] = root * root * root;
  }
  for (int i = 0; i < 3; i++)
    linear[i] = dot(cones_to_rgb[i], cones);
}

VkfColor vkf_oklab_to_color(VkfOklab color) {
  VkfColor result = {{[3] = color.laba[3]}};
  to_linear(color, result.rgba);
  for (int i = 0; i < 3; i++)
    result.rgba[i] = vkf_linear_to_srgb(CLAMP(result.rgba[i], 0, 1));
  return result;
}

gboolean vkf_oklab_is_in_srgb(VkfOklab color) {
  double linear[3];
  to_linear(color, linear);
  return fmin(linear[0], fmin(linear[1], linear[2])) >= 0 && fmax(linear[0], fmax(linear[1], linear[2])) <= 1;
}

double vkf_oklab_distance(VkfOklab a, VkfOklab b) {
  double squares = 0;
  for (int i = 0; i < 4; i++)
    squares += (a.laba[i] - b.laba[i]) * (a.laba[i] - b.laba[i]);
  return sqrt(squares);
}
