/* The color that most of a triangle has, in two passes over a picture: the most typical of some samples, and
 * then the mean of all pixels that are like that one. */
#pragma once

#include "image/sketch.h"
#include "lowpoly/coverage.h"

#define VKF_BALLOT_SAMPLES 16

/* As perceived. Small, since there may be millions. */
typedef guint8 VkfSample __attribute__((vector_size(4), aligned(1)));

typedef struct {
  VkfSample samples[VKF_BALLOT_SAMPLES];
} VkfBallot;

/* Takes those of the triangle's samples that lie in `band`, which is whole rows of `pixels`. */
void vkf_ballot_collect(VkfBallot *self, const VkfCorner corners[3], VkfRect band, const VkfLinear *pixels);

/* The sample that is closest to all others, as perceived. */
VkfLinear vkf_ballot_winner(const VkfBallot *self);

/* From 1 for the winner's own color to 0 for one that is clearly another. */
static inline float vkf_likeness(VkfLinear winner, VkfLinear color) {
  const float clearly_another = 0.25F;
  VkfLinear difference = (vkf_perceived(color) - winner) / clearly_another;
  return MAX(1 - vkf_dot(difference, difference), 0);
}
