/* A small picture that travels inside a scene, as text:
 *
 *   WIDTHxHEIGHT:BASE64
 *
 * The data is a zlib stream of 8-bit sRGB and straight alpha, each byte less that of the pixel before. */
#pragma once

#include "image/source.h"

#define VKF_MAX_STAMP_SIDE 1024
#define VKF_MAX_STAMP_TEXT 1500000

typedef struct {
  VkfSize size;
  VkfLinear *colors;
} VkfStamp;

void vkf_stamp_clear(VkfStamp *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfStamp, vkf_stamp_clear)

/* Clear `self` afterward, whether or not this succeeds. */
gboolean vkf_stamp_parse(VkfStamp *self, const char *text, GError **error);

/* To half its size, rounded up. What lies beyond its edges counts as transparent. */
void vkf_stamp_halve(VkfStamp *self);

/* The text for a picture of any size, which is reduced to fit the limits. */
char *vkf_stamp_text(const VkfSource *source, GError **error);
