/* What the triangulating kernels and their C code share. */
#ifndef VKF_LOWPOLY_ABI_H
#define VKF_LOWPOLY_ABI_H

#include "common/abi.h"

/* One stable counting sort of points; sort.comp describes its passes and keys. */
#define VKF_SORT_DIGITS 256
#define VKF_SORT_CHUNK 512
#define VKF_SORT_COUNT 0
#define VKF_SORT_SUM_CHUNKS 1
#define VKF_SORT_SUM_DIGITS 2
#define VKF_SORT_MOVE 3
#define VKF_SORT_BY_PLACE 0
#define VKF_SORT_BY_REPETITION 1
#define VKF_SORT_BY_CUT 2

VKF_STRUCT(VkfSortPush) {
  VKF_UINT pass, key;
  VKF_UINT shift; /* of the four bits of x and of y that VKF_SORT_BY_PLACE looks at */
  VKF_UINT count;
  VKF_UINT first_out;
};

/* The corner that the triangles outside the hull share. */
#define VKF_OUTSIDE 0xffffffffU
/* The most merges in one dispatch. */
#define VKF_MERGE_SLICE 16384

/* Places in the work buffer count pairs of words. */
VKF_STRUCT(VkfMergePush) {
  VKF_UINT first_merge, merges;
  VKF_UINT first_region;
  VKF_UINT cuts_y;
  VKF_UINT resume, steps;
};

#endif
