#include "kind/kind.h"

#include "kind-names.h"

#define DECLARE(name) extern const VkfKind vkf_##name##_kind;
VKF_KIND_NAMES(DECLARE)

#define LIST(name) &vkf_##name##_kind,
const VkfKind *const vkf_kinds[] = {VKF_KIND_NAMES(LIST) NULL};
