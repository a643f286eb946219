/* The charts of a typed formula's deep view. The first is that of the center. Where the kernel's guard finds
 * points that it spoils, more are made for references among those. */
#pragma once

#include "escape/deep/general/reference.h"
#include "escape/render/job.h"

typedef struct VkfAtlas VkfAtlas;

/* What becomes of a sample that all charts spoil. */
typedef enum {
  VKF_TRUST_ALL,    /* the first chart draws it */
  VKF_REPORT_WORST, /* likewise, unless it is off by half a pixel: then it is reported */
  VKF_REPORT_ALL,
} VkfReporting;

typedef struct {
  GBytes *texels; /* borrowed until the next call */
  guint count;
  struct {
    guint32 head;
    VkfPlace center; /* the view's, as seen from the chart's reference */
  } each[VKF_MAX_CHARTS];
  gboolean guarded; /* a point that one chart spoils starts again with the next */
  VkfReporting reporting;
  int log2_pixel;    /* for the guard, in view heights */
  VkfTableSpec spec; /* for further charts */
  guint steps, skips;
} VkfCharts;

/* The counts of `scene` at VKF_PROBE_SIZE, row by row, for g_free. Those that take too long are 0. */
typedef guint32 *(*VkfAtlasProbe)(const VkfScene *scene, const VkfCharts *charts, void *data, GError **error);

typedef struct {
  const VkfRenderJob *job; /* with a resolved scene */
  const VkfProgram *program;
  gboolean is_probe;    /* nothing is then refused or reported */
  gboolean is_doubtful; /* even where the guard finds nothing */
  VkfAtlasProbe probe;
  void *probe_data;
  const VkfWatch *watch;
} VkfAtlasRequest;

/* The skips of one `for_inside` tell how flat their steps are, and carry no coloring's measure. */
VkfAtlas *vkf_atlas_new(gboolean for_inside);
void vkf_atlas_free(VkfAtlas *self);

/* Fails if the view cannot be drawn right. */
gboolean vkf_atlas_prepare(VkfAtlas *self, const VkfAtlasRequest *request, VkfCharts *charts, GError **error);

/* Totals since it was made. */
typedef struct {
  guint charts;
  double seconds;
} VkfAtlasUsage;

VkfAtlasUsage vkf_atlas_usage(const VkfAtlas *self);

/* The iteration limit past which a search for one should not go. */
guint vkf_atlas_hopeless_limit(const VkfAtlas *self);
