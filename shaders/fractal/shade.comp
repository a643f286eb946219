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
#include "fractal/encode.glsl"

layout(push_constant, std430) uniform Push { VkfShadePush push; };
layout(constant_id = VKF_CONSTANT_PASS) const int PASS = VKF_SHADE_ALL;

uint picture_index(uvec2 pixel) {
  return (pixel.y - push.halo) * (push.batch.width - 2 * push.halo) + pixel.x - push.halo;
}

void write_pixel(uvec2 pixel, vec4 color) {
  encode_pixel(picture_index(pixel), pixel + uvec2(push.batch.x, push.batch.y), color);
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
  if (PIXELS == VKF_PIXELS_SAMPLES) {
    [[unroll]] for (int i = 0; i < 4; i++) picture[4 * picture_index(pixel) + i] = read_sample(first)[i];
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
