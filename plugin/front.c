#include "front.h"

#include "kind-names.h"

#define DECLARE(name) extern const VkfFront vkf_##name##_front;
#define POINT_AT(name) &vkf_##name##_front,

VKF_KIND_NAMES(DECLARE)

const VkfFront *vkf_front_of(const VkfKind *kind) {
  static const VkfFront *const fronts[] = {VKF_KIND_NAMES(POINT_AT)};
  size_t i = 0;
  while (i + 1 < G_N_ELEMENTS(fronts) && fronts[i]->kind != kind)
    i++;
  return fronts[i];
}
