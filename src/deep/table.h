/* Reference orbits and their skips, packed as the deep kernel reads them (see shaders/fractal/abi.h). */
#pragma once

#include "deep/measure.h"
#include "deep/orbit.h"

/* Everything besides the orbits that a table depends on. Has no padding, so it can be compared as bytes. */
typedef struct {
  VkfMatrix shape;
  VkfMeasureRule measure;
  guint max_steps;
  double log2_tolerance; /* of the relative error that a skip may add to an offset */
} VkfTableSpec;

typedef struct {
  GBytes *texels;
  guint32 first_point, critical_point;
  guint steps, skips;
} VkfTable;

VkfTableSpec vkf_table_spec(const VkfScene *scene, VkfSize size);
gboolean vkf_table_specs_equal(const VkfTableSpec *a, const VkfTableSpec *b);

/* `critical` is NULL unless this is a Julia set. The orbits must have ended or have max_steps steps. */
gboolean vkf_table_build(VkfTable *table, const VkfOrbit *center, const VkfOrbit *critical,
                         const VkfTableSpec *spec, const VkfWatch *watch, GError **error);
