// Reads the reference buffer into the structs of abi.h. Compilers drop the fetches whose members go unused.

#include "escape/reference.glsl"

VkfReferencePoint load_reference_point(uint at) {
  uvec4 bits = read_reference(at);
  return VkfReferencePoint(uintBitsToFloat(bits.x), uintBitsToFloat(bits.y), uintBitsToFloat(bits.z), bits.w);
}

VkfReferenceNote load_note(uint at) {
  uvec4 first = read_reference(at), second = read_reference(at + 1);
  return VkfReferenceNote(int(first.x), int(first.y), first.z, first.w, uintBitsToFloat(second.x), int(second.y),
                          int(second.z), int(second.w));
}

VkfSkip load_skip(uint at, VkfSkipReach reach) {
  uvec4 scales = read_reference(at + 1);
  vec4 series = uintBitsToFloat(read_reference(at + 3)), last = uintBitsToFloat(read_reference(at + 4));
  return VkfSkip(reach, uintBitsToFloat(scales.xy), int(scales.z), int(scales.w),
                 uintBitsToFloat(read_reference(at + 2)), series.xy, series.zw, last.xy, last.z, last.w);
}
