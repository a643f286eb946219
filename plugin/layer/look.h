/* A layer's mode and opacity, as a call's keys set them. */
#pragma once

#include "call.h"
#include "layer/target.h"

typedef struct {
  GimpLayerMode mode;
  double opacity; /* in percent */
} VkfLook;

/* What the target's layer has if no key says otherwise. */
VkfLook vkf_look_of_target(const VkfTarget *target);

VkfLook vkf_look_with(VkfLook look, const VkfCall *keys);
void vkf_look_apply(VkfLook look, VkfItem layer);

static inline gboolean vkf_look_is_plain(VkfLook look) {
  return look.opacity == 100 &&
         (look.mode == GIMP_LAYER_MODE_NORMAL || look.mode == GIMP_LAYER_MODE_NORMAL_LEGACY);
}
