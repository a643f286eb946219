// Buffer 0 holds points, two a texel.

BUFFER(0, point_pairs, Points, point_texels, read_point_pair)

ivec2 point(uint index) {
  uvec4 pair = read_point_pair(index >> 1);
  return ivec2((index & 1) == 0 ? pair.xy : pair.zw);
}
