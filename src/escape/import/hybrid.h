/* Writes another program's list of operations as the text of a formula. Folds, signs and powers are gathered
 * before they are spelled, so that the text is short, and has a form that the compiler knows to be fast. */
#pragma once

#include "escape/import/fields.h"

#define VKF_HYBRID_MAX_POWER 1000

typedef enum { VKF_BINDS_AS_SUM, VKF_BINDS_AS_PRODUCT, VKF_BINDS_AS_POWER, VKF_BINDS_AS_NAME } VkfBinding;

/* base^power, then the absolute values, then the negations. A plain value: the hybrid owns its text. */
typedef struct {
  const char *base;
  VkfBinding binding; /* of the base */
  int power;
  gboolean abs_x, abs_y, neg_x, neg_y;
} VkfTerm;

#define VKF_TERM_Z ((VkfTerm){"z", VKF_BINDS_AS_NAME, 1})

typedef struct {
  VkfFields *fields; /* takes the refusals */
  GStringChunk *texts;
  size_t text_bytes;
  GArray *parts;
} VkfHybrid;

void vkf_hybrid_init(VkfHybrid *self, VkfFields *fields);
void vkf_hybrid_clear(VkfHybrid *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VkfHybrid, vkf_hybrid_clear)

/* The absolute values come first. */
VkfTerm vkf_term_fold(VkfTerm term, gboolean abs_x, gboolean abs_y, gboolean neg_x, gboolean neg_y);

/* With all the digits of both doubles. */
VkfTerm vkf_hybrid_number(VkfHybrid *self, double re, double im);

/* `power` is from 0 to VKF_HYBRID_MAX_POWER. */
VkfTerm vkf_hybrid_raise(VkfHybrid *self, VkfTerm term, int power);

/* `symbol` is one of + - * and /. */
VkfTerm vkf_hybrid_combine(VkfHybrid *self, VkfTerm a, char symbol, VkfTerm b);

/* Appends the step `term` + c. After the last step comes the one that `starts_loop`, or else the first. */
void vkf_hybrid_add_step(VkfHybrid *self, VkfTerm term, int times, gboolean starts_loop);

/* Gives the scene the steps, after `start`, which is empty or ends in a colon. */
void vkf_hybrid_finish(VkfHybrid *self, const char *start);
