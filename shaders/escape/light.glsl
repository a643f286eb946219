// Relief. Colors are in linear light with premultiplied alpha.

vec3 to_srgb(vec3 linear);
vec3 to_linear(vec3 srgb);

vec3 halfway() {
  return normalize(params.light.xyz + vec3(0, 0, 1));
}

// The set stands out as ridges, whose flanks slope away from it at 45 degrees.
vec4 light_ridges(vec4 color, vec2 outward) {
  vec3 normal = vec3(outward, 1) * sqrt(0.5);
  float facing = max(dot(normal, params.light.xyz), 0);
  float gleam = max(dot(normal, halfway()), 0);
  [[unroll]] for (int i = 0; i < 5; i++) gleam *= gleam;
  vec3 lit = color.rgb * (0.06 + 1.1 * facing * facing * params.light_color.rgb) +
             params.light_color.a * gleam * sqrt(color.rgb * color.a) * params.light_color.rgb;
  return vec4(mix(color.rgb, min(lit, color.a), params.light.w), color.a);
}

// A sheen, and within it the small bright spot that polish gives.
float gleam_at(float alignment) {
  float gloss = params.light_color.a, off = 2 * (1 - alignment);
  float sheen = max(1 - 4 * off, 0), spot = clamp(1.4 - off * (40 + 360 * gloss * gloss), 0, 1);
  return gloss * (0.1 * sheen * sheen * sheen + 1.5 * spot * spot * spot);
}

// Flat ground keeps its color. Shadows deepen a color rather than gray it. `tilt` is x and y of the normal.
vec4 light_surface(vec4 color, vec2 tilt) {
  vec3 normal = vec3(tilt, sqrt(max(1 - dot(tilt, tilt), 0)));
  // The light wraps around a little, as it does in a studio.
  float change = (dot(normal, params.light.xyz) - params.light.z) / (params.light.z + 0.6);
  float shadow = clamp(-change, 0, 1), glow = max(change, 0);
  vec3 hue = color.rgb / max(max(color.r, color.g), max(color.b, 1e-6));
  vec3 shaded = color.rgb * mix(vec3(1), hue * hue, 0.8 * shadow) * (0.04 + 0.96 * (1 - shadow) * (1 - shadow));
  vec3 lit = min(shaded * (1 + 1.6 * glow * params.light_color.rgb), mix(shaded, vec3(color.a), min(1.6 * glow, 1)));
  float gleam = max(gleam_at(dot(normal, halfway())) - gleam_at(halfway().z), 0);
  return vec4(mix(lit, color.a * params.light_color.rgb, min(gleam, 1)), color.a);
}

// log2 of the distance to the set, in relief widths, from the length of a sample's normal.
float log2_widths(float size) {
  return 16 - 32 * size - params.log2_relief_width;
}

// The ground rises toward the set, and lies flat at some widths from it.
vec2 embossed_tilt(vec2 stored) {
  float size = max(length(stored), 0.25), rise = max(1 - exp2(log2_widths(size)), 0);
  return stored * (0.9 * params.light.w * rise * rise / size);
}

// A wash of white or black, in sRGB, by how steeply the ground falls toward the light or away from it.
vec4 light_slopes(vec4 color, vec2 stored) {
  float size = max(length(stored), 0.25);
  float fall = dot(stored, normalize(params.light.xy)) / size * exp2(-log2_widths(size));
  vec3 washed = mix(to_srgb(color.rgb / max(color.a, 1e-6)), vec3(fall > 0), params.light.w * atan(abs(fall)) / radians(90));
  return vec4(to_linear(washed) * color.a, color.a);
}
