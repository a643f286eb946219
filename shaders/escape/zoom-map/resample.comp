#version 450
#extension GL_GOOGLE_include_directive : require

// Makes the pixels of a frame from an exponential map. Each is the mean of the texels that it covers, by area, in the one
// or two levels that serve its radius. Weights change smoothly as the frame moves, and texels not at all, so nothing
// shimmers. A texel is a color, or a sample if its color depends on the frame.

#include "escape/zoom-map/abi.h"
#include "common/buffers.glsl"

// Read at the start, as in batch.glsl.
layout(binding = 0, std140) uniform Uniforms { VkfUniformBlock block; };
layout(push_constant, std430) uniform Push { VkfResamplePush pushed; };
VkfParams params = block.params;
VkfResamplePush push = pushed;
#define tables block.tables

layout(constant_id = VKF_CONSTANT_HOLDS_SAMPLES) const bool HOLDS_SAMPLES = false;
layout(constant_id = VKF_CONSTANT_MEASURES_DISTANCE) const bool MEASURES_DISTANCE = false;
layout(constant_id = VKF_CONSTANT_INSIDE_KIND) const int INSIDE = VKF_INSIDE_FLAT;
layout(constant_id = VKF_CONSTANT_IS_JULIA) const bool IS_JULIA = false;

BUFFER(0, map, Map, map_texels, read_map)
BUFFER(1, windows, Windows, window_texels, read_window)

#include "escape/coloring.glsl"
#include "escape/encode.glsl"

const uint SWATH = VKF_RESAMPLE_ROWS;
const float TURN = radians(360);

// A bound that no loop reaches: iterate.glsl says why they have two exits.
uint endless = push.width + 0x1000;

// Where the invocation's pixel lies as seen from the map's center.
vec2 outward;      // in the frame's axes
float log2_radius; // in pixels
float angle;       // in turns, as the map's columns run
float log2_heights; // the radius, in view heights

VkfLevelWindow load_window(uint level) {
  ivec4 whole = ivec4(read_window(3 * level));
  vec4 rows = uintBitsToFloat(read_window(3 * level + 1)), rings = uintBitsToFloat(read_window(3 * level + 2));
  return VkfLevelWindow(whole.x, whole.y, whole.z, whole.w, rows.x, rows.y, rows.z, 0, rings.x, rings.y, rings.z, 0);
}

// An outside normal has the axes of the ring's view. If it tells a distance, that is in heights of that view.
vec2 outside_normal(vec2 stored, float shift) {
  vec2 normal = vec2(dot(stored, push.turn), dot(stored, vec2(-push.turn.y, push.turn.x)));
  float size = max(length(stored), 0.25);
  return RELIEF_STYLE == VKF_RELIEF_RIDGES ? normal : normal * (clamp(size + shift / 32, 0.25, 1) / size);
}

// inside.glsl finds slopes by nudges, and those of a ring are in radians: around it, and outward.
vec2 inside_normal(vec2 stored, float shift) {
  float log2_gain = IS_JULIA ? -log2_heights - shift : 0;
  if (INSIDE == VKF_INSIDE_TRAP)
    log2_gain = -log2_heights;
  if (INSIDE == VKF_INSIDE_APPROACH || INSIDE == VKF_INSIDE_APPROACH_STEP)
    log2_gain = log2_heights;
  vec2 tilt = (stored.x * vec2(-outward.y, outward.x) + stored.y * outward) * exp2(log2_gain);
  return tilt * inversesqrt(max(1 - dot(stored, stored), 1e-9) + dot(tilt, tilt));
}

// The sample as a still of the frame would have taken it.
uvec4 as_in_frame(uvec4 point, float shift) {
  bool is_inside = INSIDE_GRADIENT && point.x == 0;
  float measure = uintBitsToFloat(point.z), outside = MEASURES_DISTANCE ? shift : 0;
  float inside = INSIDE != VKF_INSIDE_DISTANCE ? 0 : IS_JULIA ? -shift : log2_heights;
  vec2 stored = unpackSnorm2x16(point.w);
  return uvec4(point.xy, floatBitsToUint(measure + (is_inside ? inside : outside)),
               packSnorm2x16(is_inside ? inside_normal(stored, shift) : outside_normal(stored, shift)));
}

vec4 summand_at(VkfLevelWindow window, vec2 cell) {
  ivec2 at = ivec2(cell) + ivec2(0, window.first_slot);
  at.x += at.x < 0 ? window.columns : at.x >= window.columns ? -window.columns : 0;
  at.y -= at.y >= window.capacity ? window.capacity : 0;
  uvec4 texel = read_map(uint(window.first_texel + at.y * window.columns + at.x));
  vec4 color = uintBitsToFloat(texel);
  float shift = clamp(window.first_shift + floor((cell.y + 0.5) * window.rings_a_row) * window.shift_a_ring, push.least_shift,
                      push.most_shift);
  return HOLDS_SAMPLES ? summand(color_of(as_in_frame(texel, shift))) : vec4(color.rgb * color.a, color.a);
}

vec4 mean_in(uint level) {
  VkfLevelWindow window = load_window(level);
  vec2 middle = vec2(angle * float(window.columns), window.row_of_one_pixel - log2_radius * window.rows_an_octave) - 0.5;
  vec2 widths = vec2(float(window.columns) / TURN, window.rows_an_octave / log(2.0)) * exp2(-log2_radius);
  vec2 reach = 0.5 * (max(widths, 1) + 1);
  vec2 first = ceil(middle - reach), last = floor(middle + reach);
  first.y = clamp(first.y, 0, window.rows - 1);
  last.y = min(last.y, window.rows - 1);
  vec2 cell = first;
  vec4 sum = vec4(0);
  float total = 0;
  for (uint trip = 0; trip < endless; trip++) {
    vec2 covered = clamp(reach - abs(cell - middle), 1e-6, 1);
    sum += covered.x * covered.y * summand_at(window, cell);
    total += covered.x * covered.y;
    cell = cell.x < last.x ? cell + vec2(1, 0) : vec2(first.x, cell.y + 1);
    if (cell.y > last.y)
      break;
  }
  return sum / total;
}

void main() {
  // The tile is walked in swaths, column by column, so that neighbors in time read neighbors in the map.
  uint index = gl_GlobalInvocationID.x, top = SWATH * uint((float(index) + 0.5) / float(SWATH * push.width));
  uvec2 in_tile = uvec2((index - top * push.width) / SWATH, top + index % SWATH), pixel = in_tile + uvec2(push.x, push.y);
  if (in_tile.y >= push.height)
    return;
  vec2 offset = (vec2(pixel) + 0.5 - push.center) * push.pitch;
  offset = dot(offset, offset) > 0 ? offset : vec2(1e-9, 0);
  outward = normalize(offset);
  log2_radius = log2(max(length(offset), VKF_MAP_NEAREST));
  log2_heights = log2_radius + push.log2_pixel;
  angle = 0.5 + atan(dot(outward, push.turn.yx), dot(outward, vec2(push.turn.x, -push.turn.y))) / TURN;

  float depth = clamp(1 + (push.first_fade - log2_radius) / log2(VKF_MAP_RATIO), 0.5, push.levels - 0.5);
  float share = smoothstep(0, VKF_MAP_FADE, fract(depth)), left = 1;
  uint level = uint(depth);
  vec4 color = vec4(0);
  // The level of this radius, and within a fade the finer one too.
  for (uint trip = 0; trip < endless; trip++) {
    color += share * mean_in(level--);
    share = left -= share;
    if (left <= 0)
      break;
  }
  encode_pixel(in_tile.y * push.width + in_tile.x, pixel, color);
}
