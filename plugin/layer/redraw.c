#include "layer/redraw.h"

#include "escape/scene/view.h"
#include "layer/kept.h"
#include "layer/record.h"

typedef struct {
  VkfInvocation *call;
  VkfRenderer *renderer;
  GArray *sinks;
  const VkfScene *leader; /* whose view they take, if any */
  VkfRect leader_bounds;
  GString *left_alone;
} Redraw;

static gboolean leave_alone(const Redraw *self, VkfItem layer, const char *reason) {
  g_autofree char *name = gimp_item_get_name(layer);
  g_string_append_printf(self->left_alone, "\n%s: %s", name, reason);
  return TRUE;
}

/* Returns whether that changes any pixel. */
static gboolean follow(const Redraw *self, VkfFractalRecord *record) {
  g_autoptr(VkfScene) before = vkf_scene_copy(record->scene);
  vkf_scene_share_view(record->scene, record->bounds, self->leader, self->leader_bounds);
  if (vkf_view_shows_same(before, record->scene, vkf_rect_size(record->bounds)))
    return FALSE;
  vkf_scene_restore_automatic(record->scene);
  return TRUE;
}

static gboolean redraw(const Redraw *self, VkfItem layer, GError **error) {
  const char *painted = _("it has been painted on, or changed in some other way");
  g_auto(VkfFractalRecord) record;
  g_autoptr(GError) refusal = NULL;
  if (!vkf_fractal_record_read(&record, layer, &refusal))
    return leave_alone(self, layer, refusal->message);
  if (self->leader && !follow(self, &record))
    return TRUE;
  VkfTarget target;
  if (record.finding.painted || !vkf_target_find(&target, self->call->image, layer, TRUE, &refusal))
    return leave_alone(self, layer, refusal ? refusal->message : painted);
  g_autofree char *name = gimp_item_get_name(layer);
  VkfLayerSink *sink =
      vkf_render_layer(self->call, self->renderer, record.scene, &target, name, self->sinks, error);
  if (!sink)
    return FALSE;
  if (record.lacks_imprint && !self->leader && !vkf_layer_resembles(layer, sink->layer)) {
    g_array_remove_index(self->sinks, self->sinks->len - 1);
    return leave_alone(self, layer, painted);
  }
  if (vkf_layer_sink_wants_proof(sink))
    vkf_render_proof(self->call, self->renderer, &record, sink);
  return TRUE;
}

/* With a `view`, only its layers, and the one that the leader's `target` is about to tie to it. */
static gboolean redraw_layers(Redraw self, const char *view, const VkfTarget *target, GError **error) {
  g_autoptr(GString) left_alone = self.left_alone = g_string_new(NULL);
  g_autoptr(GArray) layers = vkf_image_layers(self.call->image);
  for (guint i = 0; i < layers->len; i++) {
    VkfItem layer = g_array_index(layers, VkfItem, i);
    gboolean is_active = view && layer == target->layer;
    if ((is_active && target->replace) || !gimp_item_is_valid(layer) || !vkf_layer_has_scene(layer) ||
        vkf_layer_is_kept(layer))
      continue;
    g_autofree char *own_view = vkf_layer_view(layer);
    if ((!view || is_active || g_strcmp0(view, own_view) == 0) && !redraw(&self, layer, error))
      return FALSE;
  }
  if (left_alone->len)
    g_message(_("These layers were not redrawn:%s"), left_alone->str);
  else if (self.sinks->len == 0)
    g_message("%s", _("This image has no fractal layers."));
  return TRUE;
}

gboolean vkf_redraw_followers(VkfInvocation *call, VkfRenderer *renderer, GArray *sinks, GError **error) {
  VkfLayerSink leader = g_array_index(sinks, VkfLayerSink, 0);
  gboolean done =
      !leader.view || redraw_layers((Redraw){call, renderer, sinks, leader.scene, leader.target.bounds},
                                    leader.view, &leader.target, error);
  for (guint i = 1; i < sinks->len; i++)
    g_array_index(sinks, VkfLayerSink, i).view = leader.view;
  return done;
}

gboolean vkf_redraw_all_run(VkfInvocation *call, GError **error) {
  VkfTarget target;
  g_autoptr(VkfRenderer) renderer = vkf_target_find(&target, call->image, VKF_NONE, FALSE, error)
                                        ? vkf_renderer_new(&(VkfDeviceChoice){0}, error)
                                        : NULL;
  g_autoptr(GArray) sinks = vkf_layer_sinks_new();
  if (!renderer || !redraw_layers((Redraw){call, renderer, sinks}, NULL, NULL, error))
    return FALSE;
  gboolean done = sinks->len == 0 || vkf_layer_sinks_commit(sinks, 0, error) != VKF_NONE;
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  return done;
}
