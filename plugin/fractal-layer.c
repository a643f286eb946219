#include "fractal-layer.h"

#include "explore/code.h"
#include "gtk/dialog.h"
#include "layer-sink.h"
#include "stored.h"

#define LAST_SIZE "vkfractal-new-size"

static char *layer_name(const VkfInvocation *call, const VkfRequest *request) {
  const VkfFormula *formula = vkf_scene_formula(request->scene);
  g_autofree char *label =
      formula->code ? g_strdup(_(formula->choice.label)) : vkf_code_title(request->scene->code);
  if (call->keys->layer_name)
    return g_strdup(call->keys->layer_name);
  return request->scene->julia && !formula->lacks_c ? g_strdup_printf(_("%s Julia set"), label)
                                                    : g_strdup(label);
}

static VkfItem render_layer(VkfInvocation *call, const VkfRequest *request, const VkfTarget *target,
                            VkfRenderer *renderer, GError **error) {
  VkfWatch watch = vkf_invocation_watch(call, _("Rendering the fractal"));
  g_autofree char *name = layer_name(call, request);
  g_auto(VkfLayerSink) sink;
  if (!vkf_layer_sink_init(&sink, target, name, error))
    return VKF_NONE;
  if (vkf_scene_coloring(request->scene)->is_data)
    vkf_layer_sink_expect_data(&sink);
  else
    vkf_layer_sink_expect_srgb(&sink);
  VkfRenderJob job = {request->scene,
                      {target->bounds.width, target->bounds.height},
                      .pixels = sink.pixels,
                      .sink = vkf_layer_sink_add,
                      .sink_data = &sink};
  g_autoptr(VkfScene) scene = vkf_renderer_resolve(renderer, &job, &watch, error);
  if (!scene)
    return VKF_NONE;
  if (vkf_renderer_warning(renderer))
    g_message("%s", vkf_renderer_warning(renderer));
  job.scene = scene;
  if (!vkf_renderer_run(renderer, &job, &watch, error))
    return VKF_NONE;
  gimp_progress_update(1);
  return vkf_layer_sinks_commit(&sink, 1, scene, error);
}

static gboolean render_new_image(VkfInvocation *call, const VkfRequest *request, VkfRenderer *renderer,
                                 GError **error) {
  static const GimpPrecision precisions[] = {[VKF_PRECISION_8] = GIMP_PRECISION_U8_NON_LINEAR,
                                             [VKF_PRECISION_16] = GIMP_PRECISION_U16_NON_LINEAR,
                                             [VKF_PRECISION_FLOAT] = GIMP_PRECISION_FLOAT_LINEAR};
  call->image = gimp_image_new_with_precision(call->size.width, call->size.height, GIMP_RGB,
                                              precisions[call->keys->precision]);
  VkfTarget target;
  if (!vkf_target_find(&target, call->image, VKF_NONE, FALSE, error))
    return FALSE;
  gimp_image_undo_disable(call->image);
  call->layer = render_layer(call, request, &target, renderer, error);
  if (call->layer == VKF_NONE) {
    gimp_image_delete(call->image);
    return FALSE;
  }
  gimp_image_undo_enable(call->image);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_display_new(call->image);
  return TRUE;
}

/* What the call starts from, before its own settings: the active layer's scene, or the last one used. */
static VkfScene *starting_scene(const VkfInvocation *call, VkfItem layer) {
  if (call->mode == GIMP_RUN_INTERACTIVE && vkf_layer_has_scene(layer)) {
    g_autoptr(GError) damaged = NULL;
    VkfScene *scene = vkf_layer_scene(layer, &damaged);
    if (scene)
      return scene;
    gimp_message(damaged->message);
  }
  return vkf_invocation_resumes(call) ? vkf_last_scene() : NULL;
}

/* One scene is one picture, so of several drawables the topmost counts. */
static gboolean find_target(const VkfInvocation *call, gboolean replace, VkfTarget *target, GError **error) {
  if (replace && call->drawables->len > 1)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("replace=true: a fractal takes the place of one layer, not of %u"),
                    call->drawables->len);
  g_autoptr(GArray) targets = vkf_targets_find(call->image, call->drawables, replace, error);
  if (targets)
    *target = g_array_index(targets, VkfTarget, 0);
  return targets != NULL;
}

static VkfSize last_size(void) {
  g_autofree char *text = vkf_recall(LAST_SIZE);
  char *rest = NULL;
  int width = text ? (int)strtol(text, &rest, 10) : 1920;
  return (VkfSize){width, text ? (int)strtol(rest, NULL, 10) : 1080};
}

static gboolean gather(VkfInvocation *call, VkfRequest *request, VkfTarget *target, GError **error) {
  if (call->new_image && call->mode != GIMP_RUN_NONINTERACTIVE && call->size.width <= 0)
    call->size = last_size();
  if (!(call->new_image ? vkf_size_check(call->size, error) : find_target(call, FALSE, target, error)))
    return FALSE;
  VkfScene *start = starting_scene(call, target->layer);
  if (start) {
    vkf_scene_free(request->scene);
    request->scene = start;
  }
  if (!vkf_call_apply(call->keys, vkf_request_sink(request), vkf_invocation_settings(call), error) ||
      !vkf_request_finish(request, error))
    return FALSE;
  g_autofree char *warnings = vkf_request_take_warnings(request);
  if (warnings)
    gimp_message(warnings);
  return TRUE;
}

static gboolean ask(VkfInvocation *call, VkfRequest *request, VkfTarget target, VkfRenderer **renderer,
                    GError **error) {
  VkfDialogSetup setup = {
      .new_image = call->new_image, .size = call->size, .image = call->new_image ? VKF_NONE : call->image};
  if (!call->new_image) {
    setup.size = (VkfSize){target.bounds.width, target.bounds.height};
    setup.gray = gimp_image_get_base_type(call->image) == GIMP_GRAY;
    if ((call->keys->replace || vkf_layer_has_scene(target.layer)) && find_target(call, TRUE, &target, NULL))
      setup.replaced_size = (VkfSize){target.bounds.width, target.bounds.height};
  }
  if (!vkf_dialog_run(&setup, request, call->keys, renderer))
    return vkf_fail_as_cancelled(error);
  vkf_remember_scene(request->scene);
  call->size = setup.size;
  g_autofree char *size = g_strdup_printf("%d %d", call->size.width, call->size.height);
  if (call->new_image)
    vkf_remember(LAST_SIZE, size);
  return TRUE;
}

gboolean vkf_fractal_layer_run(VkfInvocation *call, GError **error) {
  g_auto(VkfRequest) request = vkf_request_new(vkf_gimp_gradient);
  g_autoptr(VkfRenderer) renderer = NULL;
  VkfTarget target = {.layer = VKF_NONE};
  if (!gather(call, &request, &target, error) ||
      (call->mode == GIMP_RUN_INTERACTIVE && !ask(call, &request, target, &renderer, error)))
    return FALSE;
  /* Again: the dialog is not modal, so the image may have changed. */
  if (!call->new_image && !find_target(call, call->keys->replace, &target, error))
    return FALSE;
  if (!renderer)
    renderer = vkf_renderer_new(&(VkfDeviceChoice){.devices = call->keys->device}, error);
  if (!renderer)
    return FALSE;
  if (call->new_image)
    return render_new_image(call, &request, renderer, error);
  call->layer = render_layer(call, &request, &target, renderer, error);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  return call->layer != VKF_NONE;
}
