/* Checks a render against direct MPFR iteration. */
#pragma once

#include "escape/render/renderer.h"

typedef struct {
  guint sampled;
  guint agree, wrong; /* of the stable pixels among them */
} VkfVerdict;

/* Renders the job's counts, and compares up to `samples` scattered pixels. Ignores the job's sink. */
gboolean vkf_verify(VkfRenderer *renderer, const VkfRenderJob *job, guint samples, VkfVerdict *verdict,
                    const VkfWatch *watch, GError **error);

static inline gboolean vkf_verdict_can_tell(VkfVerdict verdict) {
  return verdict.agree + verdict.wrong >= MIN(20, (verdict.sampled + 1) / 2);
}

/* A render is right when at least 99.5% of its stable pixels have their exact count. */
static inline gboolean vkf_verdict_is_right(VkfVerdict verdict) {
  return verdict.wrong * 200 <= verdict.agree + verdict.wrong;
}
