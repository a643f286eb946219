#include "layer/render.h"

#include "base/memory.h"
#include "image/imprint.h"

#include <math.h>

/* Returns the scene with its automatic values resolved. */
static VkfScene *render(VkfInvocation *call, VkfRenderer *renderer, VkfRenderJob job, GError **error) {
  VkfWatch watch = vkf_invocation_watch(call, _("Rendering the fractal"));
  g_autoptr(VkfScene) scene = vkf_renderer_resolve(renderer, &job, &watch, error);
  if (!scene)
    return NULL;
  if (vkf_renderer_warning(renderer))
    g_message("%s", vkf_renderer_warning(renderer));
  job.scene = scene;
  if (!vkf_renderer_run(renderer, &job, &watch, error))
    return NULL;
  gimp_progress_update(1);
  return g_steal_pointer(&scene);
}

VkfLayerSink *vkf_layer_for_job(VkfRenderJob *job, const VkfTarget *target, const char *name, GArray *sinks,
                                GError **error) {
  g_array_append_vals(sinks, &(VkfLayerSink){.layer = VKF_NONE}, 1);
  VkfLayerSink *sink = &g_array_index(sinks, VkfLayerSink, sinks->len - 1);
  if (!vkf_layer_sink_init(sink, target, name, error))
    return NULL;
  if (vkf_scene_coloring(job->scene)->is_data)
    vkf_layer_sink_expect_data(sink);
  else
    vkf_layer_sink_expect_srgb(sink);
  sink->mosaic = vkf_imprint_start(vkf_rect_size(target->bounds));
  job->pixels = sink->pixels;
  job->sink = vkf_layer_sink_add;
  job->sink_data = sink;
  return sink;
}

VkfLayerSink *vkf_render_layer(VkfInvocation *call, VkfRenderer *renderer, const VkfScene *scene,
                               const VkfTarget *target, const char *name, GArray *sinks, GError **error) {
  VkfRenderJob job = {scene, vkf_rect_size(target->bounds)};
  VkfLayerSink *sink = vkf_layer_for_job(&job, target, name, sinks, error);
  if (!sink)
    return NULL;
  sink->scene = render(call, renderer, job, error);
  return sink->scene ? sink : NULL;
}

void vkf_render_proof(VkfInvocation *call, VkfRenderer *renderer, const VkfFractalRecord *old,
                      VkfLayerSink *sink) {
  VkfWindow window = old->finding.window;
  VkfRect bounds = sink->target.bounds;
  if (old->finding.painted || window.width != bounds.width || window.height != bounds.height)
    return;
  int left = (int)lround(window.x), top = (int)lround(window.y);
  VkfRenderJob job = {old->drawn, old->finding.size};
  VkfRect *part = &job.region;
  if (!gimp_rectangle_intersect(0, 0, job.size.width, job.size.height, left, top, bounds.width, bounds.height,
                                &part->x, &part->y, &part->width, &part->height))
    return;
  g_autoptr(GArray) scratch = vkf_layer_sinks_new();
  VkfLayerSink *again = vkf_layer_for_job(&job, &sink->target, "proof", scratch, NULL);
  if (!again)
    return;
  vkf_mosaic_clear(&again->mosaic);
  again->left = -left;
  again->top = -top;
  VkfWatch watch = vkf_invocation_watch(call, _("Looking for paint"));
  if (vkf_renderer_run(renderer, &job, &watch, NULL))
    vkf_layer_sink_add_proof(sink, again);
}

typedef struct {
  VkfItem channel;
  VkfRect whole, area; /* the channel, and the picture in it */
} ChannelSink;

/* GIMP kills a plug-in that sends tiles to a drawable which is gone, or past its edge. */
static gboolean check_channel(const ChannelSink *self, GError **error) {
  return (gimp_item_is_valid(self->channel) && gimp_drawable_get_width(self->channel) == self->whole.width &&
          gimp_drawable_get_height(self->channel) == self->whole.height) ||
         vkf_fail(error, VKF_ERROR_FAILED,
                  _("The mask or channel was deleted or resized during the render."));
}

static gboolean add_to_shadow(const VkfStrip *strip, void *data, GError **error) {
  const ChannelSink *self = data;
  size_t count = (size_t)strip->rect.width * (size_t)strip->rect.height;
  g_autofree float *grays =
      check_channel(self, error) ? VKF_ALLOCATE(float, 2 * count, _("the picture"), error) : NULL;
  if (!grays)
    return FALSE;
  babl_process(babl_fish("R'G'B'A float", "Y'A float"), strip->pixels, grays, (long)count);
  for (size_t i = 0; i < count; i++)
    grays[i] = grays[2 * i] * grays[2 * i + 1];
  GeglBuffer *shadow = gimp_drawable_get_shadow_buffer(self->channel);
  /* With the channel's own curve, so that the numbers are stored as they are. */
  gboolean is_linear = (babl_get_model_flags(gegl_buffer_get_format(shadow)) & BABL_MODEL_FLAG_LINEAR) != 0;
  gegl_buffer_set(shadow,
                  GEGL_RECTANGLE(self->area.x + strip->rect.x, self->area.y + strip->rect.y,
                                 strip->rect.width, strip->rect.height),
                  0, babl_format(is_linear ? "Y float" : "Y' float"), grays, GEGL_AUTO_ROWSTRIDE);
  g_object_unref(shadow);
  return TRUE;
}

gboolean vkf_render_into_channel(VkfInvocation *call, VkfRenderer *renderer, const VkfScene *scene,
                                 const VkfTarget *target, GError **error) {
  gegl_init(NULL, NULL);
  ChannelSink sink = {target->drawable, vkf_item_bounds(target->drawable), target->bounds};
  sink.area.x -= sink.whole.x;
  sink.area.y -= sink.whole.y;
  VkfRenderJob job = {scene, vkf_rect_size(sink.area), .pixels = VKF_PIXELS_SRGB_FLOAT, .sink = add_to_shadow,
                      .sink_data = &sink};
  g_autoptr(VkfScene) resolved = render(call, renderer, job, error);
  VkfTarget now;
  if (!resolved || !check_channel(&sink, error) ||
      !vkf_target_find_channel(&now, target->image, sink.channel, error))
    return FALSE;
  /* Outside the picture, the shadow holds nothing. */
  if (memcmp(&now.bounds, &target->bounds, sizeof now.bounds) != 0)
    return vkf_fail(error, VKF_ERROR_FAILED, _("The selection changed during the render."));
  if (!gimp_drawable_merge_shadow(sink.channel, TRUE))
    return vkf_fail(error, VKF_ERROR_FAILED, "%s", vkf_host_error());
  return gimp_drawable_update(sink.channel, sink.area.x, sink.area.y, sink.area.width, sink.area.height);
}
