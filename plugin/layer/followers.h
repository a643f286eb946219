/* In the backdrop's copy of the image, the layers that share the previewed one's view. They move with it at
 * once, and are then rendered again, as they will be on OK. */
#pragma once

#include "gpu/pool.h"
#include "kind/kind.h"
#include "layer/target.h"

typedef struct {
  const VkfTarget *target; /* of the leader */
  VkfDevicePool *devices;
  void (*rendered)(void *data); /* there is more to show */
  void *data;
} VkfFollowing;

/* `following` is borrowed. `copy` is a fresh duplicate, which is then cropped to the target and scaled. */
GPtrArray *vkf_followers_new(const VkfFollowing *following, const VkfKind *kind, VkfImage copy);

/* Paints them as well as is known by now, for the leader's recipe. */
void vkf_followers_show(const GPtrArray *followers, const VkfRecipe *leader, const char *device);
