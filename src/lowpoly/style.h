/* The settings of a low-poly picture. A plain value that owns its strings. */
#pragma once

#include "base/settings.h"

typedef enum { VKF_PLACEMENT_EDGES, VKF_PLACEMENT_EVEN, VKF_PLACEMENT_UNIFORM } VkfPlacement;
typedef enum { VKF_FILL_MEAN, VKF_FILL_SHADED, VKF_FILL_BLEND } VkfFillMode;

/* style.c documents each member. Those of VKF_STAGE_COMPUTE decide the mesh. */
typedef struct {
  int points;
  int placement; /* VkfPlacement */
  double detail;
  int seed;
  char *points_file;
  int fill; /* VkfFillMode */
  double outline;
  VkfColor outline_color;
} VkfStyle;

/* What a key makes stale. */
enum { VKF_RESTYLES_FILL = 1, VKF_RESTYLES_MESH = 2 };

extern const VkfSettingTable vkf_style_settings;

static inline void vkf_style_free(VkfStyle *self) {
  vkf_settings_free(&vkf_style_settings, self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfStyle, vkf_style_free)
