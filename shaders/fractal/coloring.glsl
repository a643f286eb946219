// From a sample to a color, in linear light with premultiplied alpha.

layout(constant_id = VKF_CONSTANT_VALUE) const int VALUE = VKF_VALUE_SMOOTH_COUNT;
layout(constant_id = VKF_CONSTANT_TRANSFER) const int TRANSFER = VKF_TRANSFER_LINEAR;
layout(constant_id = VKF_CONSTANT_RELIEF) const bool RELIEF = false;
layout(constant_id = VKF_CONSTANT_ROOT_COLORS) const int ROOT_COLORS = 0;
layout(constant_id = VKF_CONSTANT_LEAD) const bool LEAD = false;
layout(constant_id = VKF_CONSTANT_RAMP) const bool RAMP = false;
layout(constant_id = VKF_CONSTANT_FILAMENTS) const bool FILAMENTS = false;

BUFFER(2, gradient, Gradient, gradient_texels, read_gradient)

// The sample's value less the gradient's start. Whole counts are subtracted as integers: deep in the set
// they are too large for a float to keep their fractions.
float value_of(uvec4 point) {
  float whole = float(int(point.x) - params.start_whole);
  if (VALUE == VKF_VALUE_COUNT)
    return whole - params.start_rest;
  if (VALUE == VKF_VALUE_SMOOTH_COUNT)
    return whole + (uintBitsToFloat(point.y) - params.start_rest);
  return uintBitsToFloat(point.z) - (float(params.start_whole) + params.start_rest);
}

float transfer(float x) {
  if (TRANSFER == VKF_TRANSFER_SQUARE_ROOT)
    return sign(x) * sqrt(abs(x));
  if (TRANSFER == VKF_TRANSFER_CUBE_ROOT)
    return sign(x) * pow(max(abs(x), 1e-30), 1.0 / 3);
  if (TRANSFER == VKF_TRANSFER_LOG)
    return sign(x) * log2(1 + abs(x));
  return x;
}

float lead_position(uvec4 point) {
  uint at = 0;
  [[unroll]] for (uint leap = VKF_MAX_MARKS / 2; leap > 0; leap /= 2)
    at += params.marks[at + leap].x <= point.x ? leap : 0;
  uvec4 mark = params.marks[at];
  float past = float(int(point.x - mark.x)) + (VALUE == VKF_VALUE_COUNT ? 0 : uintBitsToFloat(point.y));
  return uintBitsToFloat(mark.y) + past * uintBitsToFloat(mark.z);
}

vec4 gradient_color(float position) {
  if (RAMP)
    position = clamp(params.direction < 0 ? 1 - position : position, 0, 1);
  else
    position = fract(params.direction * position);
  position *= VKF_GRADIENT_CELLS;
  uint below = min(uint(position), VKF_GRADIENT_CELLS - 1);
  return mix(uintBitsToFloat(read_gradient(below)), uintBitsToFloat(read_gradient(below + 1)),
             position - float(below));
}

// The set stands out as ridges, whose flanks slope away from it at 45 degrees.
vec4 light(vec4 color, vec2 outward) {
  vec3 normal = vec3(outward, 1) * sqrt(0.5);
  float facing = max(dot(normal, params.light.xyz), 0);
  float gleam = max(dot(normal, normalize(params.light.xyz + vec3(0, 0, 1))), 0);
  [[unroll]] for (int i = 0; i < 5; i++) gleam *= gleam;
  vec3 lit = color.rgb * (0.06 + 1.1 * facing * facing) + 0.3 * gleam * sqrt(color.rgb * color.a);
  return vec4(mix(color.rgb, min(lit, color.a), params.light.w), color.a);
}

vec4 color_of(uvec4 point) {
  float value = value_of(point);
  float position = params.cycles * (LEAD && value < 0 ? lead_position(point) : transfer(value * params.per_period));
  // Each root has its share of the gradient, and darkens as the value rises.
  float of_root = (float(point.y & 7) + 0.5) / float(max(ROOT_COLORS, 1));
  vec4 color = gradient_color((ROOT_COLORS > 0 ? of_root : position) + params.offset);
  if (ROOT_COLORS > 0)
    color.rgb *= exp2(-5 * max(position, 0));
  if (RELIEF)
    color = light(color, unpackSnorm2x16(point.w));
  // Filaments too thin for any sample to hit are drawn about a thousandth of the view wide.
  if (FILAMENTS)
    color = mix(params.interior, color, smoothstep(0, 1, exp2(clamp(10.5 - uintBitsToFloat(point.z), -20, 0))));
  return point.x != 0 ? color : params.interior;
}
