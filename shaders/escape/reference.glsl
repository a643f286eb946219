// The chains of skips in the reference buffer.

VkfSkipReach load_reach(uint at) {
  uvec4 bits = read_reference(at);
  return VkfSkipReach(uintBitsToFloat(bits.x), uintBitsToFloat(bits.y), bits.z, bits.w);
}

#ifndef MAY_SKIP
#define MAY_SKIP(texel) true
#endif

// Follows the chain from the skip at base + `at` to the first that is valid, as the last always is.
VkfSkipReach first_valid_skip(uint base, inout uint at, float log2_d, float log2_c, uint steps_left, inout uint work) {
  VkfSkipReach reach;
  bool valid;
  REPEAT {
    reach = load_reach(base + at);
    valid = all(bvec4(log2_d < reach.log2_max_d, log2_c < reach.log2_max_c, reach.steps <= steps_left,
                      any(bvec2(reach.steps == 0, MAY_SKIP(base + at)))));
    at = valid ? at : reach.shorter;
    work++;
  END_WHILE(!valid);
  return reach;
}
