#version 450
#extension GL_GOOGLE_include_directive : require

// A stable counting sort, in four passes. It needs neither shared memory nor subgroups.
//   COUNT       counts the digits in each chunk of items;
//   SUM_CHUNKS  turns those into each chunk's place among the items with that digit;
//   SUM_DIGITS  finds where each digit starts;
//   MOVE        writes each chunk's items to their places.

#include "lowpoly/abi.h"
#include "common/buffers.glsl"

#include "lowpoly/points.glsl"

layout(push_constant, std430) uniform Push { VkfSortPush push; };
layout(binding = 3, std430) writeonly buffer Sorted { uvec2 sorted[]; };
layout(binding = 5, std430) buffer Tallies {
  uint starts[VKF_SORT_DIGITS], totals[VKF_SORT_DIGITS];
  uint tallies[]; // by chunk, then digit
};

uint spread_bits(int coordinate) {
  uint bits = coordinate >> push.shift & 15;
  bits = (bits | bits << 2) & 0x33;
  return (bits | bits << 1) & 0x55;
}

// BY_PLACE gives a digit of the Z-order curve. For points in that order, BY_REPETITION puts the repeated ones
// last, and BY_CUT lists the gaps between neighbors by the bit of the curve that parts them.
uint digit_of(uint index, out uvec2 item) {
  ivec2 here = point(index), differing = here ^ point(min(index + 1, push.count - 1));
  ivec2 bits = findMSB(differing);
  item = push.key == VKF_SORT_BY_CUT ? uvec2(index, 0) : uvec2(here);
  if (push.key == VKF_SORT_BY_PLACE)
    return spread_bits(here.x) | spread_bits(here.y) << 1;
  if (push.key == VKF_SORT_BY_REPETITION)
    return uint(differing == ivec2(0) && index + 1 < push.count);
  return max(2 * bits.x, 2 * bits.y + 1) & (VKF_SORT_DIGITS - 1);
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  if (push.pass == VKF_SORT_SUM_CHUNKS) {
    uint total = 0;
    for (uint chunk = 0; chunk * VKF_SORT_CHUNK < push.count; chunk++) {
      uint at = chunk * VKF_SORT_DIGITS + id, tally = tallies[at];
      tallies[at] = total;
      total += tally;
    }
    totals[id] = total;
  } else if (push.pass == VKF_SORT_SUM_DIGITS) {
    uint start = 0;
    for (uint digit = 0; digit < id; digit++)
      start += totals[digit];
    starts[id] = start;
  } else {
    for (uint index = id * VKF_SORT_CHUNK; index < min((id + 1) * VKF_SORT_CHUNK, push.count); index++) {
      uvec2 item;
      uint digit = digit_of(index, item), place = tallies[id * VKF_SORT_DIGITS + digit]++;
      if (push.pass == VKF_SORT_MOVE)
        sorted[push.first_out + starts[digit] + place] = item;
    }
  }
}
