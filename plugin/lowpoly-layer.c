#include "lowpoly-layer.h"

#include "drawable-source.h"
#include "gtk/lowpoly-dialog.h"
#include "layer-sink.h"
#include "lowpoly/lowpoly.h"
#include "stored.h"

#define LAST_STYLE "vkfractal-lowpoly-style"

static gboolean gather(const VkfInvocation *call, VkfLowpolyRequest *request, GError **error) {
  VkfWordSink sink = vkf_lowpoly_request_sink(request);
  g_autofree char *last = vkf_invocation_resumes(call) ? vkf_recall(LAST_STYLE) : NULL;
  if (!vkf_words_apply(sink, last, error) ||
      !vkf_call_apply(call->keys, sink, vkf_invocation_settings(call), error))
    return FALSE;
  /* A file that has gone since it was last used must not lock the user out of the dialog. */
  if (last && call->mode == GIMP_RUN_INTERACTIVE && !vkf_lowpoly_request_load(request, NULL))
    g_clear_pointer(&request->style->points_file, g_free);
  return request->points || vkf_lowpoly_request_load(request, error);
}

static gboolean find_source(const VkfTarget *target, VkfDrawableSource *picture, GError **error) {
  return vkf_drawable_source_init(picture, target, error) &&
         vkf_lowpoly_check_size(picture->source.size, error);
}

/* Of the topmost drawable. */
static VkfSketch *sketch_source(VkfInvocation *call, GError **error) {
  g_autoptr(GArray) targets = vkf_targets_find(call->image, call->drawables, call->keys->replace, error);
  g_auto(VkfDrawableSource) picture = {0};
  if (!targets || !find_source(&g_array_index(targets, VkfTarget, 0), &picture, error))
    return NULL;
  VkfWatch watch = vkf_invocation_watch(call, _(vkf_phase_read.label));
  VkfSketch *sketch = vkf_sketch_new(&picture.source, &watch, error);
  gimp_progress_end();
  return sketch;
}

static gboolean ask(VkfInvocation *call, VkfLowpolyRequest *request, GError **error) {
  g_autoptr(VkfSketch) sketch = sketch_source(call, error);
  if (!sketch)
    return FALSE;
  if (!vkf_lowpoly_dialog_run(request, call->keys, sketch))
    return vkf_fail_as_cancelled(error);
  g_autofree char *words = vkf_settings_to_string(&vkf_style_settings, request->style);
  vkf_remember(LAST_STYLE, words);
  return TRUE;
}

static gboolean render_layer(VkfInvocation *call, const VkfLowpolyRequest *request, const VkfTarget *target,
                             GPtrArray *gpus, VkfLayerSink *sink, GError **error) {
  g_auto(VkfDrawableSource) picture = {0};
  if (!find_source(target, &picture, error))
    return FALSE;
  VkfWatch watch = vkf_invocation_watch(call, _("Low Poly"));
  g_auto(VkfLowpoly) made = {0};
  const char *name = call->keys->layer_name ? call->keys->layer_name : _("Low Poly");
  if (!vkf_layer_sink_init(sink, target, name, error) ||
      !vkf_lowpoly_init(&made, &(VkfLowpolyJob){request->style, request->points, &picture.source, gpus},
                        &watch, error))
    return FALSE;
  sink->left = picture.area.x - target->bounds.x;
  sink->top = picture.area.y - target->bounds.y;
  VkfPaintJob job = {made.facets,  request->style,     picture.source.size,
                     sink->pixels, vkf_layer_sink_add, sink};
  return vkf_facets_paint(&job, &watch, error);
}

/* One for each drawable: all or none. */
static VkfItem render_layers(VkfInvocation *call, const VkfLowpolyRequest *request, GError **error) {
  g_autoptr(GArray) targets = vkf_targets_find(call->image, call->drawables, call->keys->replace, error);
  g_autoptr(GPtrArray) gpus =
      targets ? vkf_gpus_open(&(VkfDeviceChoice){.devices = call->keys->device}, error) : NULL;
  if (!gpus)
    return VKF_NONE;
  g_autoptr(GArray) sinks = g_array_new(FALSE, FALSE, sizeof(VkfLayerSink));
  g_array_set_clear_func(sinks, (GDestroyNotify)vkf_layer_sink_clear);
  for (guint i = 0; i < targets->len; i++) {
    g_array_append_vals(sinks, &(VkfLayerSink){.layer = VKF_NONE}, 1);
    if (!render_layer(call, request, &g_array_index(targets, VkfTarget, i), gpus,
                      &g_array_index(sinks, VkfLayerSink, i), error))
      return VKF_NONE;
  }
  gimp_progress_update(1);
  return vkf_layer_sinks_commit(&g_array_index(sinks, VkfLayerSink, 0), sinks->len, NULL, error);
}

gboolean vkf_lowpoly_layer_run(VkfInvocation *call, GError **error) {
  g_auto(VkfLowpolyRequest) request = vkf_lowpoly_request_new();
  if (!gather(call, &request, error) || (call->mode == GIMP_RUN_INTERACTIVE && !ask(call, &request, error)))
    return FALSE;
  /* The drawable is read again: the dialog is not modal, so the image may have changed. */
  call->layer = render_layers(call, &request, error);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  return call->layer != VKF_NONE;
}
