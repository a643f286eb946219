/* What the kernel that resamples an exponential map and its C code share. docs/movies.md describes the map.
 */
#ifndef VKF_MOVIE_ABI_H
#define VKF_MOVIE_ABI_H

#include "escape/abi.h"

/* Each level has a third of the columns of the one before. It takes over where a pixel spans VKF_MAP_WIDEST
 * of those, in a fade that lasts for this share of its own radii. */
#define VKF_MAP_RATIO 3.0
#define VKF_MAP_WIDEST 5.0
#define VKF_MAP_FADE 0.2
#define VKF_MAP_NEAREST 0.5 /* in pixels: one that is nearer to the map's center is taken to lie here */
#define VKF_MAX_MAP_LEVELS 16
#define VKF_RESAMPLE_ROWS 32 /* a dispatch covers a multiple of this many */

/* Specialization constants, after those of the shade kernel. */
#define VKF_CONSTANT_HOLDS_SAMPLES VKF_SHADE_CONSTANTS
#define VKF_CONSTANT_MEASURES_DISTANCE (VKF_SHADE_CONSTANTS + 1)
#define VKF_CONSTANT_INSIDE_KIND (VKF_SHADE_CONSTANTS + 2)
#define VKF_CONSTANT_IS_JULIA (VKF_SHADE_CONSTANTS + 3)
#define VKF_RESAMPLE_CONSTANTS (VKF_SHADE_CONSTANTS + 4)

/* The rings of one level that a frame reads, in a circular buffer of rows. A ring's shift is by how many
 * octaves its view is deeper than the frame. */
VKF_STRUCT(VkfLevelWindow) {
  int first_texel, columns;
  int capacity, first_slot; /* in rows */
  float rows;               /* that the frame may read */
  float rows_an_octave;
  float row_of_one_pixel; /* where that radius lies */
  float unused;
  float rings_a_row, first_shift, shift_a_ring;
  float also_unused;
};

VKF_STRUCT(VkfResamplePush) {
  VKF_VEC2(center);             /* the map's, in the frame's pixels */
  VKF_VEC2(pitch);              /* of those along u and v, as shares of their mean */
  VKF_VEC2(turn);               /* from the frame's axes to the map's */
  VKF_UINT x, y, width, height; /* of the tile */
  float log2_pixel;             /* in view heights */
  float first_fade;             /* log2 of the radius where the second level begins */
  float levels;
  float least_shift, most_shift;
};

#endif
