/* For writing constants and structs that C and GLSL share. Vectors come first in each struct, so that C's
 * layout and GLSL's agree. */
#ifndef VKF_COMMON_ABI_H
#define VKF_COMMON_ABI_H

#ifdef VULKAN
#define VKF_STRUCT(name) struct name
#define VKF_VEC2(name) vec2 name
#define VKF_VEC4(name) vec4 name
#define VKF_UVEC4(name) uvec4 name
#define VKF_UINT uint
#else
#include <stdint.h>
#define VKF_STRUCT(name)                                                                                     \
  typedef struct name name;                                                                                  \
  struct name
#define VKF_VEC2(name) float name[2]
#define VKF_VEC4(name) float name[4]
#define VKF_UVEC4(name) uint32_t name[4]
#define VKF_UINT uint32_t
#endif

/* Buffers are arrays of 16-byte texels. */
#define VKF_TEXEL_BYTES 16
#define VKF_GROUP_SIZE 64

/* Every kernel has this specialization constant. */
#define VKF_CONSTANT_TEXEL_READS 0

#endif
