#include "layer/run.h"

#include "escape/explore/code.h"
#include "escape/scene/view.h"
#include "gtk/escape/dialog.h"
#include "layer/digest.h"
#include "layer/record.h"
#include "layer/redraw.h"
#include "layer/stored.h"

#define LAST_SCENE "vkfractal-scene"
#define LAST_SIZE "vkfractal-new-size"
#define LAST_REPLACE "vkfractal-replace"

typedef struct {
  VkfInvocation *call;
  VkfRequest request;
  VkfFractalRecord active; /* of the active layer, if the call has a use for it */
  gboolean may_hold_work;  /* the layer that the dialog offers to replace */
  VkfRenderer *renderer;
  VkfLayerMovie movie;
} Run;

static void run_clear(Run *self) {
  vkf_request_clear(&self->request);
  vkf_motion_clear(&self->movie.motion);
  vkf_fractal_record_clear(&self->active);
  g_clear_pointer(&self->renderer, vkf_renderer_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* One scene is one picture, so of several drawables the topmost counts. */
static gboolean find_target(const VkfInvocation *call, VkfWay way, VkfTarget *target, GError **error) {
  if (way == VKF_WAY_REPLACE && call->drawables->len > 1)
    return vkf_fail(error, VKF_ERROR_INPUT,
                    _("replace=true: a fractal takes the place of one layer, not of %u"),
                    call->drawables->len);
  g_autoptr(GArray) targets = vkf_targets_find(call->image, call->drawables, way == VKF_WAY_REPLACE, error);
  if (targets)
    *target = g_array_index(targets, VkfTarget, 0);
  return targets &&
         (way != VKF_WAY_CHANNEL || vkf_target_find_channel(target, call->image, target->drawable, error));
}

/* The settings */

static VkfSize last_size(void) {
  g_autofree char *text = vkf_recall(LAST_SIZE);
  char *rest = NULL;
  int width = text ? (int)strtol(text, &rest, 10) : 1920;
  return (VkfSize){width, text ? (int)strtol(rest, NULL, 10) : 1080};
}

/* What a user's call starts from, before its own settings. */
static void start_as_user(Run *self, const VkfTarget *target) {
  VkfInvocation *call = self->call;
  VkfTarget other;
  call->keys->into_channel = !call->new_image && find_target(call, VKF_WAY_CHANNEL, &other, NULL);
  g_autoptr(GError) damaged = NULL;
  if (call->mode == GIMP_RUN_INTERACTIVE && vkf_layer_has_scene(target->layer) &&
      !vkf_fractal_record_read(&self->active, target->layer, &damaged)) {
    gimp_message(damaged->message);
    vkf_fractal_record_clear(&self->active);
  }
  VkfScene *start = self->active.scene             ? vkf_scene_copy(self->active.scene)
                    : vkf_invocation_resumes(call) ? vkf_recall_scene(LAST_SCENE)
                                                   : NULL;
  if (start) {
    vkf_scene_free(self->request.scene);
    self->request.scene = start;
  }
}

static gboolean gather(Run *self, GError **error) {
  VkfInvocation *call = self->call;
  VkfTarget target = {.layer = VKF_NONE};
  if (call->new_image && call->mode != GIMP_RUN_NONINTERACTIVE && call->size.width <= 0)
    call->size = last_size();
  if (!(call->new_image ? vkf_size_check(call->size, error) : find_target(call, VKF_WAY_ADD, &target, error)))
    return FALSE;
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    start_as_user(self, &target);
  if (!vkf_call_apply(call->keys, vkf_request_sink(&self->request), vkf_invocation_settings(call), error) ||
      !vkf_request_finish(&self->request, error))
    return FALSE;
  g_autofree char *warnings = vkf_request_take_warnings(&self->request);
  if (warnings)
    gimp_message(warnings);
  return TRUE;
}

static gboolean ask(Run *self, GError **error) {
  VkfInvocation *call = self->call;
  VkfDialogSetup setup = {
      .new_image = call->new_image, .size = call->size, .image = call->new_image ? VKF_NONE : call->image};
  for (VkfWay way = 0; !call->new_image && way < VKF_WAYS; way++)
    setup.offers[way] = find_target(call, way, &setup.targets[way], NULL);
  setup.offers[VKF_WAY_REPLACE] &= call->keys->replace || self->active.scene;
  setup.may_hold_work = self->may_hold_work =
      setup.offers[VKF_WAY_REPLACE] && !vkf_layer_is_as_rendered(setup.targets[VKF_WAY_REPLACE].layer, NULL);
  /* Nobody's painting is replaced by habit. */
  g_autofree char *replaced_last = vkf_recall(LAST_REPLACE);
  call->keys->replace |=
      vkf_invocation_resumes(call) && !self->may_hold_work && g_strcmp0(replaced_last, "true") == 0;
  /* While it has the layer's view, it stays where it is on the canvas. */
  if (self->active.scene &&
      vkf_view_shows_same(self->active.scene, self->request.scene, vkf_rect_size(self->active.bounds)))
    setup.scene_bounds = self->active.bounds;
  setup.is_on_fractal = self->active.scene != NULL;
  g_autofree char *view = setup.is_on_fractal ? vkf_layer_view(setup.targets[VKF_WAY_ADD].layer) : NULL;
  setup.is_shared = view != NULL;
  if (!vkf_dialog_run(&setup, &self->request, call->keys, &self->renderer))
    return vkf_fail_as_cancelled(error);
  self->movie = setup.movie;
  vkf_remember_scene(LAST_SCENE, self->request.scene);
  if (setup.offers[VKF_WAY_REPLACE] && !self->may_hold_work && !call->keys->into_channel)
    vkf_remember(LAST_REPLACE, call->keys->replace ? "true" : "false");
  call->size = setup.size;
  g_autofree char *size = g_strdup_printf("%d %d", call->size.width, call->size.height);
  if (call->new_image)
    vkf_remember(LAST_SIZE, size);
  return TRUE;
}

/* The layer */

static char *name_for(const VkfScene *scene) {
  const VkfFormula *formula = vkf_scene_formula(scene);
  g_autofree char *label = formula->code ? g_strdup(_(formula->choice.label)) : vkf_code_title(scene->code);
  g_autofree char *set =
      vkf_scene_has_julia_c(scene) ? g_strdup_printf(_("%s Julia set"), label) : g_strdup(label);
  return scene->coloring == 0 ? g_steal_pointer(&set)
                              : g_strdup_printf("%s (%s)", set, _(vkf_scene_coloring(scene)->choice.label));
}

/* With the number that GIMP adds to a second layer of one name. */
static gboolean has_automatic_name(VkfItem layer, const VkfScene *scene) {
  g_autofree char *name = gimp_item_get_name(layer);
  g_autofree char *automatic = name_for(scene);
  return g_str_has_prefix(name, automatic) &&
         g_regex_match_simple("^( #[0-9]+)?$", name + strlen(automatic), 0, 0);
}

/* A script's new layer takes the view that it joins. In the dialog, the user has chosen that. */
static gboolean join_view(Run *self, const VkfTarget *target, GError **error) {
  if (target->replace || self->call->mode == GIMP_RUN_INTERACTIVE)
    return TRUE;
  g_auto(VkfFractalRecord) leader;
  if (!vkf_fractal_record_read(&leader, target->layer, error)) {
    g_prefix_error(error, "share-view=true: ");
    return FALSE;
  }
  g_autoptr(VkfScene) before = vkf_scene_copy(self->request.scene);
  vkf_scene_share_view(self->request.scene, target->bounds, leader.scene, leader.bounds);
  if (vkf_scene_changes(before, self->request.scene))
    vkf_scene_restore_automatic(self->request.scene);
  return TRUE;
}

static void prove_replaced(const Run *self, VkfLayerSink *sink) {
  g_auto(VkfFractalRecord) old = {0};
  if (vkf_layer_has_scene(sink->target.layer) && vkf_layer_sink_wants_proof(sink) &&
      vkf_fractal_record_read(&old, sink->target.layer, NULL))
    vkf_render_proof(self->call, self->renderer, &old, sink);
}

static VkfItem render_layer(Run *self, const VkfTarget *target, GError **error) {
  const VkfCall *keys = self->call->keys;
  if (self->movie.motion.frames)
    return vkf_movie_layers_add(self->call, self->renderer, self->request.scene, &self->movie, target, error);
  if (keys->share_view == VKF_SHARING_ON && !join_view(self, target, error))
    return VKF_NONE;
  g_autofree char *name = keys->layer_name ? g_strdup(keys->layer_name) : name_for(self->request.scene);
  g_autoptr(GArray) sinks = vkf_layer_sinks_new();
  VkfLayerSink *sink =
      vkf_render_layer(self->call, self->renderer, self->request.scene, target, name, sinks, error);
  if (!sink)
    return VKF_NONE;
  prove_replaced(self, sink);
  sink->warned = self->may_hold_work;
  sink->keys = keys;
  gboolean is_there = target->layer != VKF_NONE && gimp_item_is_valid(target->layer);
  if (target->replace && is_there && self->active.scene &&
      has_automatic_name(target->layer, self->active.scene))
    sink->new_name = name;
  g_autofree char *view = is_there ? vkf_layer_view(target->layer) : NULL;
  if (keys->share_view == VKF_SHARING_ON && !view)
    view = g_uuid_string_random();
  sink->view = keys->share_view == VKF_SHARING_ON || (keys->share_view != VKF_SHARING_OFF && target->replace)
                   ? view
                   : NULL;
  if (!vkf_redraw_followers(self->call, self->renderer, sinks, error))
    return VKF_NONE;
  return vkf_layer_sinks_commit(sinks, 1, error);
}

static gboolean render_new_image(Run *self, GError **error) {
  static const GimpPrecision precisions[] = {[VKF_PRECISION_8] = GIMP_PRECISION_U8_NON_LINEAR,
                                             [VKF_PRECISION_16] = GIMP_PRECISION_U16_NON_LINEAR,
                                             [VKF_PRECISION_FLOAT] = GIMP_PRECISION_FLOAT_LINEAR};
  VkfInvocation *call = self->call;
  call->image = gimp_image_new_with_precision(call->size.width, call->size.height, GIMP_RGB,
                                              precisions[call->keys->precision]);
  VkfTarget target;
  if (!vkf_target_find(&target, call->image, VKF_NONE, FALSE, error))
    return FALSE;
  /* Before the render, since Cancel kills us, which would leave an image that nobody can see or close. */
  gimp_image_clean_all(call->image);
  VkfDisplay display = call->mode != GIMP_RUN_NONINTERACTIVE ? gimp_display_new(call->image) : VKF_NONE;
  call->layer = render_layer(self, &target, error);
  if (call->layer != VKF_NONE) {
    /* This empties the history. */
    gimp_image_undo_disable(call->image);
    gimp_image_undo_enable(call->image);
  } else if (display != VKF_NONE) {
    gimp_display_delete(display);
  } else {
    gimp_image_delete(call->image);
  }
  return call->layer != VKF_NONE;
}

static gboolean render(Run *self, GError **error) {
  VkfInvocation *call = self->call;
  VkfTarget target = {0};
  /* Again: the dialog is not modal, so the image may have changed. */
  if (!call->new_image && !find_target(call, vkf_call_way(call->keys), &target, error))
    return FALSE;
  if (!self->renderer)
    self->renderer = vkf_renderer_new(&(VkfDeviceChoice){.devices = call->keys->device}, error);
  if (!self->renderer)
    return FALSE;
  if (call->new_image)
    return render_new_image(self, error);
  call->layer = target.into_channel ? target.layer : render_layer(self, &target, error);
  return target.into_channel
             ? vkf_render_into_channel(call, self->renderer, self->request.scene, &target, error)
             : call->layer != VKF_NONE;
}

gboolean vkf_fractal_layer_run(VkfInvocation *call, GError **error) {
  g_auto(Run) run = {call, vkf_request_new(vkf_gimp_gradient)};
  if (!gather(&run, error) || (call->mode == GIMP_RUN_INTERACTIVE && !ask(&run, error)))
    return FALSE;
  gboolean done = render(&run, error);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  return done;
}
