#include "gimp2/fractal-layer.h"

#include "explore/code.h"
#include "gimp2/layer-sink.h"
#include "gimp2/stored.h"
#include "gtk/dialog.h"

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

static gint32 render_layer(VkfInvocation *call, const VkfRequest *request, const VkfTarget *target,
                           VkfRenderer *renderer, GError **error) {
  VkfWatch watch = vkf_invocation_watch(call, _("Rendering the fractal"));
  g_autofree char *name = layer_name(call, request);
  g_auto(VkfLayerSink) sink;
  if (!vkf_layer_sink_init(&sink, target, name, error))
    return -1;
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
    return -1;
  if (vkf_renderer_warning(renderer))
    g_message("%s", vkf_renderer_warning(renderer));
  job.scene = scene;
  if (!vkf_renderer_run(renderer, &job, &watch, error))
    return -1;
  gimp_progress_update(1);
  return vkf_layer_sink_commit(&sink, scene, error);
}

static gboolean render_new_image(VkfInvocation *call, const VkfRequest *request, VkfRenderer *renderer,
                                 GError **error) {
  static const GimpPrecision precisions[] = {[VKF_PRECISION_8] = GIMP_PRECISION_U8_GAMMA,
                                             [VKF_PRECISION_16] = GIMP_PRECISION_U16_GAMMA,
                                             [VKF_PRECISION_FLOAT] = GIMP_PRECISION_FLOAT_LINEAR};
  call->image = gimp_image_new_with_precision(call->size.width, call->size.height, GIMP_RGB,
                                              precisions[call->keys->precision]);
  VkfTarget target;
  if (!vkf_target_find(&target, call->image, -1, FALSE, error))
    return FALSE;
  gimp_image_undo_disable(call->image);
  call->layer = render_layer(call, request, &target, renderer, error);
  if (call->layer == -1) {
    gimp_image_delete(call->image);
    return FALSE;
  }
  gimp_image_undo_enable(call->image);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_display_new(call->image);
  return TRUE;
}

/* What the call starts from, before its own settings: the active layer's scene, or the last one used. */
static VkfScene *starting_scene(const VkfInvocation *call, gint32 layer) {
  if (call->mode == GIMP_RUN_INTERACTIVE && vkf_layer_has_scene(layer)) {
    g_autoptr(GError) damaged = NULL;
    VkfScene *scene = vkf_layer_scene(layer, &damaged);
    if (scene)
      return scene;
    gimp_message(damaged->message);
  }
  return vkf_invocation_resumes(call) ? vkf_last_scene() : NULL;
}

static gboolean gather(VkfInvocation *call, VkfRequest *request, VkfTarget *target, GError **error) {
  if (call->new_image && call->mode != GIMP_RUN_NONINTERACTIVE && call->size.width <= 0) {
    call->size = (VkfSize){1920, 1080};
    gimp_get_data(LAST_SIZE, &call->size);
  }
  if (!(call->new_image ? vkf_size_check(call->size, error)
                        : vkf_target_find(target, call->image, call->drawable, FALSE, error)))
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
  VkfDialogSetup setup = {.new_image = call->new_image, .size = call->size};
  if (!call->new_image) {
    setup.size = (VkfSize){target.bounds.width, target.bounds.height};
    setup.gray = gimp_image_base_type(call->image) == GIMP_GRAY;
    if ((call->keys->replace || vkf_layer_has_scene(target.layer)) &&
        vkf_target_find(&target, call->image, call->drawable, TRUE, NULL))
      setup.replaced_size = (VkfSize){target.bounds.width, target.bounds.height};
  }
  if (!vkf_dialog_run(&setup, request, call->keys, renderer))
    return vkf_fail_as_cancelled(error);
  vkf_remember_scene(request->scene);
  call->size = setup.size;
  if (call->new_image)
    gimp_set_data(LAST_SIZE, &call->size, sizeof call->size);
  return TRUE;
}

gboolean vkf_fractal_layer_run(VkfInvocation *call, GError **error) {
  g_auto(VkfRequest) request = vkf_request_new(vkf_gimp_gradient);
  g_autoptr(VkfRenderer) renderer = NULL;
  VkfTarget target = {.layer = -1};
  if (!gather(call, &request, &target, error) ||
      (call->mode == GIMP_RUN_INTERACTIVE && !ask(call, &request, target, &renderer, error)))
    return FALSE;
  /* Again: the dialog is not modal, so the image may have changed. */
  if (!call->new_image && !vkf_target_find(&target, call->image, call->drawable, call->keys->replace, error))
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
  return call->layer != -1;
}
