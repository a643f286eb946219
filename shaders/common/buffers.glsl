// The one layout that all kernels share: a uniform block, and four buffers that are each bound twice.

#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = VKF_GROUP_SIZE) in;

// On lavapipe a texel fetch is several times faster than a storage-buffer read.
layout(constant_id = VKF_CONSTANT_TEXEL_READS) const bool TEXEL_READS = false;

// Declares the array `name`, and `reader(i)` for texels that this dispatch does not write.
#define BUFFER(slot, name, Block, texels, reader)                                                            \
  layout(binding = 1 + 2 * slot, std430) buffer Block { uvec4 name[]; };                                     \
  layout(binding = 2 + 2 * slot) uniform usamplerBuffer texels;                                              \
  uvec4 reader(uint i) {                                                                                     \
    if (TEXEL_READS)                                                                                         \
      return texelFetch(texels, int(i));                                                                     \
    return name[i];                                                                                          \
  }
