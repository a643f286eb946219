// Points of the plane for the direct kernels: in `real2`, which is vec2 or, with FP64 defined, dvec2.

#ifdef FP64
real2 unpack_point(uvec4 bits) {
  return real2(packDouble2x32(bits.xy), packDouble2x32(bits.zw));
}

real2 add_to_point(uvec4 bits, real2 offset) {
  precise real2 sum = unpack_point(bits) + offset;
  return sum;
}

void save_point(uint texel, real2 z) {
  queue[texel] = uvec4(unpackDouble2x32(z.x), unpackDouble2x32(z.y));
}
#else
real2 unpack_point(uvec4 bits) {
  return uintBitsToFloat(bits.xy);
}

real2 add_to_point(uvec4 bits, real2 offset) {
  precise real2 sum = unpack_point(bits) + (uintBitsToFloat(bits.zw) + offset);
  return sum;
}

void save_point(uint texel, real2 z) {
  queue[texel].x = floatBitsToUint(z.x);
  queue[texel].y = floatBitsToUint(z.y);
}
#endif

real2 point_of(uint id) {
  real2 place = real2(place_of(id));
  precise real2 offset = unpack_point(params.per_u) * place.x + unpack_point(params.per_v) * place.y;
  return add_to_point(params.center, offset);
}
