#include "image/linear.h"

#include "image/pixels.h"

#include <math.h>

/* Less than this is what rounding left of nothing. */
#define LEAST_ALPHA 1e-6F

enum { CURVE_CELLS = 1 << 14 };

double vkf_srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double vkf_linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

void vkf_color_to_linear(VkfColor color, float linear[4]) {
  for (int i = 0; i < 3; i++)
    linear[i] = (float)(vkf_srgb_to_linear(color.rgba[i]) * color.rgba[3]);
  linear[3] = (float)color.rgba[3];
}

struct VkfEncoder {
  int pixels;
  float top;                    /* of an integer channel */
  float curve[CURVE_CELLS + 2]; /* from linear to that channel, plus a half for rounding */
};

VkfEncoder *vkf_encoder_new(int pixels) {
  VkfEncoder *self = g_new(VkfEncoder, 1);
  self->pixels = pixels;
  self->top = pixels == VKF_PIXELS_RGBA16 ? 65535 : 255;
  for (size_t i = 0; i < G_N_ELEMENTS(self->curve); i++)
    self->curve[i] = (float)(vkf_linear_to_srgb((double)i / CURVE_CELLS) * self->top + 0.5);
  return self;
}

static guint encode_channel(const VkfEncoder *self, float linear) {
  float place = linear > 0 ? MIN(linear, 1) * CURVE_CELLS : 0;
  int cell = (int)place;
  return (guint)(self->curve[cell] + (self->curve[cell + 1] - self->curve[cell]) * (place - (float)cell));
}

typedef union {
  guint8 bytes[4];
  guint16 words[4];
  VkfLinear floats;
} Pixel;

static Pixel encode_pixel(const VkfEncoder *self, VkfLinear color) {
  Pixel pixel = {.floats = {0}};
  if (!(color[3] > LEAST_ALPHA))
    return pixel;
  VkfLinear straight = color / color[3];
  straight[3] = color[3] > 1 - LEAST_ALPHA ? 1 : color[3];
  for (int i = 0; self->pixels == VKF_PIXELS_SRGB_FLOAT && i < 3; i++)
    straight[i] = (float)vkf_linear_to_srgb(straight[i]);
  if (vkf_pixel_bytes(self->pixels) == sizeof pixel.floats)
    return (Pixel){.floats = straight};
  for (int i = 0; i < 4; i++) {
    guint value = i < 3 ? encode_channel(self, straight[i]) : (guint)lrintf(straight[3] * self->top);
    if (self->pixels == VKF_PIXELS_RGBA8)
      pixel.bytes[i] = (guint8)value;
    else
      pixel.words[i] = (guint16)value;
  }
  return pixel;
}

static gboolean same_color(VkfLinear a, VkfLinear b) {
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

void vkf_encode(const VkfEncoder *self, const VkfLinear *colors, void *pixels, size_t count) {
  VkfLinear last = {0};
  Pixel pixel = encode_pixel(self, last);
  for (size_t i = 0; i < count; i++) {
    if (!same_color(colors[i], last)) {
      last = colors[i];
      pixel = encode_pixel(self, last);
    }
    if (self->pixels == VKF_PIXELS_RGBA8)
      memcpy((char *)pixels + i * sizeof pixel.bytes, &pixel, sizeof pixel.bytes);
    else if (self->pixels == VKF_PIXELS_RGBA16)
      memcpy((char *)pixels + i * sizeof pixel.words, &pixel, sizeof pixel.words);
    else
      memcpy((char *)pixels + i * sizeof pixel.floats, &pixel, sizeof pixel.floats);
  }
}
