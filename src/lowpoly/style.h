/* The settings of a low-poly picture. A plain value that owns its strings. */
#pragma once

#include "base/settings.h"

typedef enum {
  VKF_PLACEMENT_EDGES,
  VKF_PLACEMENT_EVEN,
  VKF_PLACEMENT_UNIFORM,
  VKF_PLACEMENT_FIT
} VkfPlacement;
typedef enum { VKF_FILL_MEAN, VKF_FILL_SHADED, VKF_FILL_BLEND, VKF_FILL_DOMINANT } VkfFillMode;

/* style.c documents each member. */
typedef struct {
  int points;
  int placement; /* VkfPlacement */
  double detail;
  int seed;
  char *points_file;
  char *mask, *strokes;
  double emphasis;
  int fill; /* VkfFillMode */
  double variation;
  double outline;
  VkfColor outline_color;
} VkfStyle;

/* What a key makes stale. */
enum { VKF_RESTYLES_OUTLINE = 1, VKF_RESTYLES_FILL = 2, VKF_RESTYLES_MESH = 4 };

extern const VkfSettingTable vkf_style_settings;

/* Whether the mask and the strokes have a say. */
gboolean vkf_style_takes_emphasis(const VkfStyle *self);

static inline void vkf_style_free(VkfStyle *self) {
  vkf_settings_free(&vkf_style_settings, self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfStyle, vkf_style_free)
