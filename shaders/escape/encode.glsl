// From a mean of colors to a pixel of the picture. Follows coloring.glsl.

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

// Uniform noise that depends only on the place in the whole image. It stays under half a step, so
// a color that 8 bits hold exactly is not disturbed.
float dither(uvec2 place) {
  return (float((place.x * 3242174889u + place.y * 2447445414u) >> 8) / 16777216 - 0.5) * params.dither;
}

// `place` is in the whole image.
void encode_pixel(uint at, uvec2 place, vec4 color) {
  color.rgb = color.a > 0 ? min(color.rgb / color.a, 1) : vec3(0);
  if (RAMP && PIXELS == VKF_PIXELS_LINEAR_FLOAT)
    color.rgb = to_linear(color.rgb);
  if (!RAMP && PIXELS != VKF_PIXELS_LINEAR_FLOAT)
    color.rgb = to_srgb(color.rgb);
  if (PIXELS == VKF_PIXELS_RGBA8) {
    picture[at] = packUnorm4x8(color + dither(place) / 255);
  } else if (PIXELS == VKF_PIXELS_RGBA16) {
    picture[2 * at] = packUnorm2x16(color.rg);
    picture[2 * at + 1] = packUnorm2x16(color.ba);
  } else {
    [[unroll]] for (int i = 0; i < 4; i++) picture[4 * at + i] = floatBitsToUint(color[i]);
  }
}
