/* Pixel formats. All but LINEAR_FLOAT have the curve of sRGB, and all have straight alpha. */
#ifndef VKF_COMMON_PIXELS_H
#define VKF_COMMON_PIXELS_H

#define VKF_PIXELS_RGBA8 0
#define VKF_PIXELS_RGBA16 1
#define VKF_PIXELS_LINEAR_FLOAT 2
#define VKF_PIXELS_COUNTS 3
#define VKF_PIXELS_SRGB_FLOAT 4
#define VKF_PIXELS_SAMPLES 5 /* each pixel's first, as a VkfSample, to be colored later */

#endif
