#include "escape/deep/skip-tree.h"

#include "base/wide.h"

/* How much balance counts against depth when choosing what to merge, in bits for each doubling. */
#define BALANCE 0.4

/* Shorter skips are slower than plain steps, and serve only offsets too small for those. */
enum { WORTHWHILE_SKIP = 16 };

static VkfRunHead *run_at(const VkfSkipTree *self, size_t size, guint index) {
  return (void *)(self->runs->data + index * size);
}

static void price_join(const VkfSkipTree *self, size_t size, guint index) {
  VkfRunHead *run = run_at(self, size, index);
  run->join_cost =
      run->depth + BALANCE * vkf_wide_log2(vkf_wide(run_at(self, size, index - 1)->length + run->length, 0));
}

static void join(const VkfSkipTree *self, VkfRunHead *first, const VkfRunHead *second) {
  guint shortest = self->merge(self->data, first, second), worthwhile = MAX(WORTHWHILE_SKIP, shortest);
  gboolean was_short = first->length < worthwhile;
  first->length += second->length;
  if (first->length >= shortest)
    first->skip = self->store(self->data, first, was_short && first->length >= worthwhile);
}

/* Joins wait on the stack, each dearer than the next, until one arrives that is no cheaper. */
void vkf_skip_tree_push(VkfSkipTree *self, const VkfRunHead *run) {
  size_t size = g_array_get_element_size(self->runs);
  guint count = g_array_append_vals(self->runs, run, 1)->len;
  /* Rounded, or a slowly falling depth would always favor the next boundary, and make the tree a chain. */
  run_at(self, size, count - 1)->depth = (int)(4 * run->depth) / 4.0;
  if (count > 1)
    price_join(self, size, count - 1);
  for (guint at = MAX(count, 3) - 2; at + 1 < count;) {
    if (run_at(self, size, at)->join_cost > run_at(self, size, at + 1)->join_cost) {
      at++;
      continue;
    }
    join(self, run_at(self, size, at - 1), run_at(self, size, at));
    memmove(run_at(self, size, at), run_at(self, size, at + 1), (--count - at) * size);
    price_join(self, size, at);
    if (at > 1)
      price_join(self, size, at - 1);
    at = MAX(at, 3) - 2;
  }
  self->runs->len = count;
}

void vkf_skip_tree_merge_all(VkfSkipTree *self) {
  size_t size = g_array_get_element_size(self->runs);
  for (; self->runs->len >= 2; self->runs->len--)
    join(self, run_at(self, size, self->runs->len - 2), run_at(self, size, self->runs->len - 1));
}
