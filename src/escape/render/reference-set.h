/* The references of a deep view, as a plan takes them. The first is usually that of the center. The general
 * kernel can have more, for the samples that its guard finds spoiled. */
#pragma once

#include "escape/deep/table.h"

/* What becomes of a sample that all references spoil. */
typedef enum {
  VKF_TRUST_ALL,    /* the first reference draws it */
  VKF_REPORT_WORST, /* likewise, unless it is off by half a pixel: then it is reported */
  VKF_REPORT_ALL,
} VkfReporting;

typedef struct {
  VkfTable table; /* of them all */
  VkfTableSpec spec;
  guint count;
  struct {
    guint32 head;    /* its first texel */
    VkfPlace offset; /* the view's center, seen from it */
  } each[VKF_MAX_REFERENCES];
  gboolean guarded; /* a sample that one reference spoils starts again with the next */
  VkfReporting reporting;
  int log2_pixel; /* for the guard, in view heights */
} VkfReferenceSet;

/* Makes one more with vkf_general_reference. The set must own its table. */
gboolean vkf_reference_set_add(VkfReferenceSet *self, const VkfScene *scene, const VkfProgram *program,
                               VkfPlace place, int closer_bits, const VkfWatch *watch, GError **error);
