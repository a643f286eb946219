/* Makes plans of scenes, and paints plans, on one or more devices. Use each renderer from one thread at a
 * time. Any renderer can paint the plans of another that has the same devices. */
#pragma once

#include "escape/render/job.h"
#include "escape/render/painters.h"

typedef struct VkfRenderer VkfRenderer;

VkfRenderer *vkf_renderer_new(const VkfDeviceChoice *choice, GError **error);

/* Takes devices that are open already. */
VkfRenderer *vkf_renderer_new_on(GPtrArray *gpus);

/* Its devices once more, for work of the caller's own: see vkf_gpus_share. */
GPtrArray *vkf_renderer_share_gpus(const VkfRenderer *self, GError **error);

void vkf_renderer_free(VkfRenderer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfRenderer, vkf_renderer_free)

/* A copy of the job's scene with every automatic value filled in, fit for saving. Only the job's scene,
 * size and flags are used. A gradient that is not built in must have its stops. */
VkfScene *vkf_renderer_resolve(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch,
                               GError **error);

/* What the user should know about the automatic values of the last job; or NULL. */
const char *vkf_renderer_warning(const VkfRenderer *self);

/* Resolves the job's scene and plans its picture. The region and the sink are not used. */
const VkfPlan *vkf_renderer_plan(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch,
                                 GError **error);

/* On failure the sink may have seen some strips, and the renderer stays usable unless the error is
 * VKF_ERROR_DEVICE_LOST. */
gboolean vkf_renderer_paint(VkfRenderer *self, const VkfPainting *painting, const VkfWatch *watch,
                            GError **error);

/* Plans and paints. Automatic values are measured first, if the scene has any. */
gboolean vkf_renderer_run(VkfRenderer *self, const VkfRenderJob *job, const VkfWatch *watch, GError **error);

/* Whether a VKF_RENDER_KEEP job with a resolved scene would run without iterating. */
gboolean vkf_renderer_has_samples(const VkfRenderer *self, const VkfRenderJob *job);

/* The seconds that a sample took when it last painted any. */
double vkf_renderer_pace(const VkfRenderer *self);

VkfRenderStats vkf_renderer_stats(const VkfRenderer *self);

/* The share of all samples that each device took, such as "75% + 25%". */
char *vkf_renderer_shares(const VkfRenderer *self);
