/* Linear colors: in proportion to intensity, with premultiplied alpha, so that they may be added and
 * averaged. */
#pragma once

#include "base/color.h"

typedef float VkfLinear __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));

double vkf_srgb_to_linear(double encoded);
double vkf_linear_to_srgb(double linear);

void vkf_color_to_linear(VkfColor color, float linear[4]);

/* Turns linear colors into pixels of one format. Several threads may share it. */
typedef struct VkfEncoder VkfEncoder;

/* Free it with g_free. */
VkfEncoder *vkf_encoder_new(int pixels);

/* `pixels` may be the same memory as `colors`. */
void vkf_encode(const VkfEncoder *self, const VkfLinear *colors, void *pixels, size_t count);
