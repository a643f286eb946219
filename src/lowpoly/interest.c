#include "lowpoly/interest.h"

#include "base/memory.h"

#include <math.h>

/* Of the mean distance between points. */
#define BLUR_SHARE 0.08
/* A crest has full strength if it is steeper than this share of the picture. */
#define STRONG_SHARE 0.97
/* A step of color that is too faint to count as a strong edge, however flat the rest. */
#define FAINT_STEP 0.1F
/* What the slope beside a crest gets. Its points then keep clear, and the crest's are joined to each other.
 */
#define OFF_CREST 0.25F

enum { BINS = 1024 };

/* One box blur of each row, written as a column; so four of them blur twice each way. */
static void blur_and_turn(const VkfLinear *from, VkfLinear *to, VkfSize size, int radius) {
  for (int y = 0; y < size.height; y++, from += size.width) {
    VkfLinear sum = {0};
    for (int x = -radius; x < radius; x++)
      sum += from[CLAMP(x, 0, size.width - 1)];
    for (int x = 0; x < size.width; x++) {
      sum += from[MIN(x + radius, size.width - 1)];
      to[(size_t)x * (size_t)size.height + (size_t)y] = sum / (float)(2 * radius + 1);
      sum -= from[MAX(x - radius, 0)];
    }
  }
}

static VkfLinear *blurred_as_perceived(const VkfSketch *sketch, int radius, GError **error) {
  VkfSize size = sketch->size;
  size_t count = (size_t)size.width * (size_t)size.height;
  g_autofree VkfLinear *turned = VKF_ALLOCATE(VkfLinear, count, _("the picture's edges"), error);
  VkfLinear *cells = turned ? VKF_ALLOCATE(VkfLinear, count, _("the picture's edges"), error) : NULL;
  if (!cells)
    return NULL;
  for (size_t i = 0; i < count; i++)
    cells[i] = vkf_perceived(sketch->cells[i]);
  for (int pass = 0; pass < 2; pass++) {
    blur_and_turn(cells, turned, size, radius);
    blur_and_turn(turned, cells, (VkfSize){size.height, size.width}, radius);
  }
  return cells;
}

typedef struct {
  float steepness;
  int across; /* from a corner to its neighbor across the edge; 0 at the border */
} Slope;

/* The direction comes from the structure tensor, since the channels may rise in opposite ways. */
static Slope slope_between(const VkfLinear *above, const VkfLinear *below, int stride) {
  VkfLinear falling = below[1] - above[0], rising = above[1] - below[0];
  VkfLinear dx = (falling + rising) / 2, dy = (falling - rising) / 2;
  float xx = vkf_dot(dx, dx), yy = vkf_dot(dy, dy), xy = 2 * vkf_dot(dx, dy);
  int across = fabsf(xx - yy) > fabsf(xy) ? (xx > yy ? 1 : stride) : stride + (xy > 0 ? 1 : -1);
  return (Slope){sqrtf(xx + yy), across};
}

static float strong_steepness(const Slope *slopes, size_t count, float faint) {
  const float steepest = 16 * faint;
  size_t tallies[BINS] = {0}, below = 0;
  for (size_t i = 0; i < count; i++)
    tallies[(int)(MIN(slopes[i].steepness / steepest, 1) * (BINS - 1))]++;
  int bin = 0;
  while ((double)below < STRONG_SHARE * (double)count)
    below += tallies[bin++];
  return MAX(steepest * (float)bin / BINS, faint);
}

float *vkf_interest_map(const VkfSketch *sketch, int points, GError **error) {
  VkfSize size = sketch->size;
  int radius = (int)lround(CLAMP(BLUR_SHARE * sqrt((double)size.width * size.height / points), 1, 6));
  g_autofree VkfLinear *cells = blurred_as_perceived(sketch, radius, error);
  int stride = size.width + 1;
  size_t count = (size_t)stride * (size_t)(size.height + 1);
  g_autofree Slope *slopes = cells ? VKF_ALLOCATE(Slope, count, _("the picture's edges"), error) : NULL;
  if (!slopes)
    return NULL;
  for (int y = 1; y < size.height; y++)
    for (int x = 1; x < size.width; x++) {
      const VkfLinear *above = cells + (ptrdiff_t)(y - 1) * size.width + x - 1;
      slopes[y * stride + x] = slope_between(above, above + size.width, stride);
    }

  float strong = strong_steepness(slopes, count, FAINT_STEP / (float)(2 * radius + 1));
  float *interest = VKF_ALLOCATE(float, count, _("the picture's edges"), error);
  for (size_t i = 0; interest && i < count; i++) {
    const Slope *here = &slopes[i];
    gboolean crest =
        here->steepness >= here[here->across].steepness && here->steepness >= here[-here->across].steepness;
    interest[i] = MIN(here->steepness / strong, 1) * (crest ? 1 : OFF_CREST);
  }
  return interest;
}
