/* Keeps the last reference orbit and its table, and makes new ones when a view needs them. */
#pragma once

#include "escape/deep/table.h"

typedef struct VkfReference VkfReference;

typedef struct {
  VkfTable table;  /* borrowed until the next call */
  VkfPlace center; /* the view's center, seen from the reference's */
  gboolean is_new;
  double orbit_seconds, table_seconds; /* the table's are only those past the orbit's end */
} VkfReferenceUse;

VkfReference *vkf_reference_new(void);
void vkf_reference_free(VkfReference *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfReference, vkf_reference_free)

/* With `nearby`, an orbit made for a neighboring view may serve. The picture is then just as right, but
 * its chaotic pixels depend on what was rendered before. */
gboolean vkf_reference_prepare(VkfReference *self, const VkfScene *scene, VkfSize size, gboolean nearby,
                               VkfReferenceUse *use, const VkfWatch *watch, GError **error);

/* The iteration limit past which a search for one should not go with this reference. */
guint vkf_reference_hopeless_limit(const VkfReference *self);
