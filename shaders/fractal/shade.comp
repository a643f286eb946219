#version 450
#extension GL_GOOGLE_include_directive : require

// Colors samples, averages them, and encodes pixels. One invocation a pixel. Colors are averaged in linear
// light. A RAMP is data, and is averaged as it is stored.
//
// Without adaptive antialiasing there is one pass, ALL. With it:
//   CENTERS  colors each pixel's center, in the tile and its halo;
//   SELECT   writes those colors out, and lists the pixels that stand out from their neighbors;
//   FEW      averages a few samples of each listed pixel, and lists those whose samples disagree;
//   REST     adds all the other samples.

#include "fractal/abi.h"
#include "common/buffers.glsl"

#include "fractal/batch.glsl"
#include "fractal/coloring.glsl"

layout(push_constant, std430) uniform Push { VkfShadePush push; };
layout(constant_id = VKF_CONSTANT_PASS) const int PASS = VKF_SHADE_ALL;
layout(constant_id = VKF_CONSTANT_PIXELS) const int PIXELS = VKF_PIXELS_RGBA8;

layout(binding = 7, std430) writeonly buffer Picture { uint picture[]; };

vec3 to_srgb(vec3 linear) {
  return mix(1.055 * pow(max(linear, 0.003), vec3(1 / 2.4)) - 0.055, 12.92 * linear,
             lessThanEqual(linear, vec3(0.0031308)));
}

vec3 to_linear(vec3 srgb) {
  return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

// What a sample adds to its pixel's mean, with premultiplied alpha.
vec4 summand(vec4 color) {
  return RAMP && color.a > 0 ? vec4(to_srgb(color.rgb / color.a) * color.a, color.a) : color;
}

// Evenly spread noise that depends only on the place in the whole image. It stays under half a step, so
// a color that 8 bits hold exactly is not disturbed.
float dither(uvec2 pixel) {
  uvec2 place = pixel + uvec2(push.batch.x, push.batch.y);
  return (float((place.x * 3242174889u + place.y * 2447445414u) >> 8) / 16777216 - 0.5) * params.dither;
}

uint picture_index(uvec2 pixel) {
  return (pixel.y - push.halo) * (push.batch.width - 2 * push.halo) + pixel.x - push.halo;
}

void write_pixel(uvec2 pixel, vec4 color) {
  uint at = picture_index(pixel);
  color.rgb = color.a > 0 ? min(color.rgb / color.a, 1) : vec3(0);
  if (RAMP && PIXELS == VKF_PIXELS_LINEAR_FLOAT)
    color.rgb = to_linear(color.rgb);
  if (!RAMP && PIXELS != VKF_PIXELS_LINEAR_FLOAT)
    color.rgb = to_srgb(color.rgb);
  if (PIXELS == VKF_PIXELS_RGBA8) {
    picture[at] = packUnorm4x8(color + dither(pixel) / 255);
  } else if (PIXELS == VKF_PIXELS_RGBA16) {
    picture[2 * at] = packUnorm2x16(color.rg);
    picture[2 * at + 1] = packUnorm2x16(color.ba);
  } else {
    [[unroll]] for (int i = 0; i < 4; i++) picture[4 * at + i] = floatBitsToUint(color[i]);
  }
}

uint color_texel(uvec2 pixel) {
  return 1 + pixel.y * push.batch.width + pixel.x;
}

vec4 kept_color(uvec2 pixel) {
  return uintBitsToFloat(read_pixel(color_texel(pixel)));
}

// Near enough to how different two colors look.
vec4 perceived(vec4 color) {
  return RAMP ? color : vec4(sqrt(color.rgb), color.a);
}

float strongest(vec4 difference) {
  return max(max(difference.r, difference.g), max(difference.b * 0.7, difference.a));
}

void list_pixel(uvec2 pixel) {
  pixels[push.list_out + atomicAdd(pixels[0].x, 1)].x = pixel.x | pixel.y << 16;
}

// Second differences: an even slope of color needs no more samples, however steep.
void select_pixel(uint index) {
  uint width = push.batch.width - 2, row = divide(index, width);
  uvec2 pixel = uvec2(index - row * width, row) + 1;
  vec4 center = kept_color(pixel), bend = vec4(0);
  const ivec2 ways[4] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  [[unroll]] for (int i = 0; i < 4; i++) {
    vec4 sides = perceived(kept_color(pixel + ways[i])) + perceived(kept_color(pixel - ways[i]));
    bend = max(bend, abs(sides - 2 * perceived(center)));
  }
  write_pixel(pixel, center);
  if (strongest(bend) > params.coarse_contrast)
    list_pixel(pixel);
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= push.pixels)
    return;
  if (PASS == VKF_SHADE_SELECT) {
    select_pixel(index);
    return;
  }
  uvec2 pixel = pixel_in_tile(push.batch, index);
  uint first = push.batch.first_sample + index * push.batch.per_pixel;
  if (PIXELS == VKF_PIXELS_COUNTS) {
    picture[picture_index(pixel)] = read_sample(first).x;
    return;
  }

  // Only this invocation touches this pixel's kept color, but it may write it, so no texel read.
  vec4 before = PASS >= VKF_SHADE_FEW ? uintBitsToFloat(pixels[color_texel(pixel)]) : vec4(0);
  vec4 sum = vec4(0), low = before, high = before;
  uint taken = 0;
  do {
    vec4 color = summand(color_of(read_sample(first + taken)));
    sum += color;
    low = min(low, color);
    high = max(high, color);
  } while (++taken < push.batch.per_pixel);

  if (PASS == VKF_SHADE_REST)
    write_pixel(pixel, (before + sum) / float(taken + push.batch.first_subpixel - 1));
  else if (PASS != VKF_SHADE_CENTERS)
    write_pixel(pixel, sum / float(taken));
  bool disagree = PASS == VKF_SHADE_FEW && strongest(perceived(high) - perceived(low)) > params.fine_contrast;
  if (PASS == VKF_SHADE_CENTERS || disagree)
    pixels[color_texel(pixel)] = floatBitsToUint(sum);
  if (disagree)
    list_pixel(pixel);
}
