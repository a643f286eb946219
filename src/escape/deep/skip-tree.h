/* Joins the steps of an orbit into a binary tree of runs, for its skips. Neighboring runs merge across the
 * easiest boundary first, so the boundaries that last are the orbit's dips toward a critical point: its
 * periods. */
#pragma once

#include <glib.h>

/* The first member of each run. */
typedef struct {
  guint start, length;
  guint32 skip; /* the longest that is stored for it so far */
  double depth; /* log2 of its first step's strain */
  double join_cost;
} VkfRunHead;

typedef struct {
  GArray *runs; /* a stack */
  /* Extends `first` over `second`, but for its length. Returns the least length at which it gets a skip. */
  guint (*merge)(void *data, void *first, const void *second);
  /* Writes the run's skip, and returns its texel. It `pays` if it is the run's first that beats plain steps.
   */
  guint32 (*store)(void *data, void *run, gboolean pays);
  void *data;
} VkfSkipTree;

/* Adds the next step. */
void vkf_skip_tree_push(VkfSkipTree *self, const VkfRunHead *run);

/* Merges all that is left into the one run at the bottom of the stack, if there is any. */
void vkf_skip_tree_merge_all(VkfSkipTree *self);
