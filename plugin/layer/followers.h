/* In the backdrop's copy of the image, the layers that share the previewed one's view. They move with it at
 * once, and are then rendered again, as they will be on OK. */
#pragma once

#include "gpu/pool.h"
#include "kind/kind.h"
#include "layer/target.h"

typedef struct VkfFollowers VkfFollowers;

typedef struct {
  const VkfKind *kind;
  const VkfTarget *target; /* of the leader */
  VkfImage copy;           /* a fresh duplicate, which is then cropped to the target and scaled */
  VkfDevicePool *devices;
  void (*rendered)(void *data); /* there is more to show */
  void *data;
} VkfFollowing;

/* What `following` points to is borrowed. */
VkfFollowers *vkf_followers_new(VkfFollowing following);
void vkf_followers_free(VkfFollowers *self);

/* Paints them as well as is known by now, for the leader's recipe. */
void vkf_followers_show(VkfFollowers *self, const VkfRecipe *leader, const char *device);
