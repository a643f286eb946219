#include "lowpoly/scatter.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

const VkfPhase vkf_phase_points = {N_("Placing points")};

enum { SIDE = 8, BLOCK_NODES = SIDE * SIDE, REPORT_EVERY = 256 };

/* Weights and distances are squared. Both are 0 for the nodes past the lattice's edge. */
typedef struct {
  float weight[BLOCK_NODES], distance[BLOCK_NODES];
} Block;

typedef struct {
  VkfSize size; /* in blocks */
  Block *blocks;
  float *farthest; /* in each block */
  float *scores;   /* a binary tree of the highest, with its root at 1 and a leaf for each block */
  size_t leaves;
} Lattice;

static void lattice_clear(Lattice *self) {
  g_free(self->blocks);
  g_free(self->farthest);
  g_free(self->scores);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lattice, lattice_clear)

static gboolean lattice_init(Lattice *self, VkfSize nodes, VkfNodeWeight weight, void *data, GError **error) {
  VkfSize size = {vkf_divide_up(nodes.width, SIDE), vkf_divide_up(nodes.height, SIDE)};
  size_t count = (size_t)size.width * (size_t)size.height;
  *self = (Lattice){size, VKF_ALLOCATE(Block, count, _("the points"), error), .leaves = count};
  self->farthest = self->blocks ? VKF_ALLOCATE(float, count, _("the points"), error) : NULL;
  self->scores = self->farthest ? VKF_ALLOCATE(float, 2 * count, _("the points"), error) : NULL;
  if (!self->scores)
    return FALSE;
  for (int y = 0; y < nodes.height; y++)
    for (int x = 0; x < nodes.width; x++) {
      int block = y / SIDE * size.width + x / SIDE, node = y % SIDE * SIDE + x % SIDE;
      float own = weight(x, y, data);
      self->blocks[block].weight[node] = own * own;
      self->blocks[block].distance[node] = self->farthest[block] = FLT_MAX;
    }
  return TRUE;
}

/* (x, y) is the new point, seen from the block's first node. */
static void update_block(Lattice *self, size_t index, float x, float y) {
  Block *block = &self->blocks[index];
  float best[SIDE] = {0}, farthest[SIDE] = {0};
  for (int row = 0; row < SIDE; row++)
    for (int i = 0; i < SIDE; i++) {
      float distance = ((float)i - x) * ((float)i - x) + ((float)row - y) * ((float)row - y);
      distance = block->distance[row * SIDE + i] = MIN(block->distance[row * SIDE + i], distance);
      float score = distance * block->weight[row * SIDE + i];
      farthest[i] = MAX(farthest[i], distance);
      best[i] = MAX(best[i], score);
    }
  for (int i = 1; i < SIDE; i++) {
    farthest[0] = MAX(farthest[0], farthest[i]);
    best[0] = MAX(best[0], best[i]);
  }
  self->farthest[index] = farthest[0];
  size_t at = self->leaves + index;
  for (float score = best[0]; at > 0 && self->scores[at] != score; at /= 2) {
    self->scores[at] = score;
    score = MAX(score, self->scores[at ^ 1]);
  }
}

/* Only nodes within `reach` can be nearer to the point than to an earlier one. */
static void add_point(Lattice *self, VkfVertex point, int reach) {
  int right = MIN((point.x + reach) / SIDE, self->size.width - 1);
  int bottom = MIN((point.y + reach) / SIDE, self->size.height - 1);
  for (int row = MAX(point.y - reach, 0) / SIDE; row <= bottom; row++)
    for (int column = MAX(point.x - reach, 0) / SIDE; column <= right; column++) {
      float x = (float)(point.x - column * SIDE), y = (float)(point.y - row * SIDE);
      float gap_x = x - CLAMP(x, 0, SIDE - 1), gap_y = y - CLAMP(y, 0, SIDE - 1);
      size_t index = (size_t)row * (size_t)self->size.width + (size_t)column;
      if (gap_x * gap_x + gap_y * gap_y < self->farthest[index])
        update_block(self, index, x, y);
    }
}

static VkfVertex best_node(const Lattice *self) {
  size_t at = 1;
  while (at < self->leaves)
    at = 2 * at + (self->scores[2 * at + 1] > self->scores[2 * at]);
  int index = (int)(at - self->leaves), best = 0;
  const Block *block = &self->blocks[index];
  for (int i = 1; i < BLOCK_NODES; i++)
    if (block->distance[i] * block->weight[i] > block->distance[best] * block->weight[best])
      best = i;
  return (VkfVertex){index % self->size.width * SIDE + best % SIDE,
                     index / self->size.width * SIDE + best / SIDE};
}

gboolean vkf_scatter(VkfArray *points, VkfSize nodes, guint count, VkfNodeWeight weight, void *data,
                     const VkfWatch *watch, GError **error) {
  g_auto(Lattice) lattice = {0};
  if (!vkf_array_reserve(points, MAX(count, 4), N_("the points"), error) ||
      !lattice_init(&lattice, nodes, weight, data, error))
    return FALSE;
  for (int i = 0; i < 4; i++) {
    VkfVertex corner = {i % 2 * (nodes.width - 1), i / 2 * (nodes.height - 1)};
    add_point(&lattice, corner, VKF_MAX_SIDE);
    vkf_array_add(points, &corner, 1);
  }
  while (points->len < count && lattice.scores[1] > 0) {
    VkfVertex point = best_node(&lattice);
    add_point(&lattice, point, (int)sqrtf(lattice.scores[1]));
    vkf_array_add(points, &point, 1);
    if (points->len % REPORT_EVERY == 0 &&
        !vkf_watch_report(watch, &vkf_phase_points, (double)points->len / count, error))
      return FALSE;
  }
  return TRUE;
}
