// A color with premultiplied alpha in one word: the square roots of its linear light, and its alpha.

vec4 unpack_color(uint bits) {
  vec4 stored = unpackUnorm4x8(bits);
  return vec4(stored.rgb * stored.rgb, stored.a);
}

uint pack_color(vec4 color) {
  return packUnorm4x8(vec4(sqrt(color.rgb), color.a));
}
