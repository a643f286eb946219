#include "layer/redraw.h"

#include "layer/digest.h"

typedef struct {
  VkfInvocation *call;
  GArray *sinks;
  GString *left_alone;
  GArray *waiting; /* of VkfItem: the layers that have not had their turn; VKF_NONE for the others */

  /* If only the layers of one view are redrawn. */
  const VkfRecipe *leader;
  const VkfTarget *target; /* the leader's */
  const char *view;
} Redraw;

static gboolean leave_alone(const Redraw *self, VkfItem layer, const char *reason) {
  g_autofree char *name = gimp_item_get_name(layer);
  g_string_append_printf(self->left_alone, "\n%s: %s", name, reason);
  return TRUE;
}

/* Returns whether that changes any pixel. */
static gboolean follow(const Redraw *self, VkfRecord *record) {
  g_autoptr(VkfRecipe) before = vkf_recipe_copy(record->recipe);
  vkf_recipe_share_view(record->recipe, record->bounds, self->leader, self->target->bounds);
  if (before->kind->viewing->shows_same(before, record->recipe, vkf_rect_size(record->bounds)))
    return FALSE;
  vkf_recipe_loosen(record->recipe, NULL);
  return TRUE;
}

static gboolean is_within(VkfItem layer, VkfItem outer) {
  while (layer != VKF_NONE && layer != outer)
    layer = (VkfItem)gimp_item_get_parent(layer);
  return layer == outer;
}

/* Fails if the source is about to change in a way that shows only once that is in the image. */
static gboolean find_redrawn_source(const Redraw *self, VkfSubject *subject) {
  VkfItem source = vkf_subject_origin(subject);
  for (guint i = 0; i < self->sinks->len; i++) {
    const VkfLayerSink *sink = &g_array_index(self->sinks, VkfLayerSink, i);
    VkfItem old = sink->target.layer;
    if (old == source && !gimp_layer_get_lock_alpha(old) && !vkf_host_has_filters(old))
      subject->redrawn = sink->layer;
    else if (is_within(old, source) && !vkf_layer_is_as_rendered(old, NULL))
      return FALSE;
  }
  return TRUE;
}

// NOLINTBEGIN(misc-no-recursion): each layer has one turn.
static gboolean redraw_within(const Redraw *self, VkfItem outer, GError **error);

static gboolean redraw(const Redraw *self, const VkfKind *kind, VkfItem layer, GError **error) {
  const char *painted = _("it has been painted on, or changed in some other way");
  g_auto(VkfRecord) record;
  g_autoptr(GError) refusal = NULL;
  if (!vkf_record_read(&record, kind, layer, &refusal))
    return leave_alone(self, layer, refusal->message);
  if (self->leader && !follow(self, &record))
    return TRUE;
  VkfTarget target;
  if (record.finding.painted || !vkf_target_find_replaced(&target, self->call->image, layer, &refusal))
    return leave_alone(self, layer, refusal ? refusal->message : painted);
  VkfSubject subject = vkf_subject_reopen(target, kind);
  if (kind->needs_source && vkf_subject_origin(&subject) == VKF_NONE)
    return leave_alone(self, layer, _("the picture that it was made from is gone, or was the visible image"));
  if (kind->needs_source && !redraw_within(self, vkf_subject_origin(&subject), error))
    return FALSE;
  if (kind->needs_source && !find_redrawn_source(self, &subject))
    return leave_alone(self, layer, _("its source has only now been redrawn; redraw once more"));

  g_autofree char *name = gimp_item_get_name(layer);
  guint count = self->sinks->len;
  VkfLayerSink *sink = vkf_render_layer(self->call, record.recipe, &subject, name, self->sinks, &refusal);
  /* A file that has gone must not hold up the other layers. */
  if (!sink && !(kind->needs_source && g_error_matches(refusal, VKF_ERROR, VKF_ERROR_INPUT))) {
    g_propagate_error(error, g_steal_pointer(&refusal));
    return FALSE;
  }
  gboolean should_resemble = record.lacks_imprint && !self->leader && !kind->needs_source;
  if (!sink || (should_resemble && !vkf_layer_resembles(layer, sink->layer))) {
    g_array_set_size(self->sinks, count);
    return leave_alone(self, layer, refusal ? refusal->message : painted);
  }
  vkf_render_proof(self->call, sink);
  return TRUE;
}

static gboolean is_wanted(const Redraw *self, const VkfKind *kind, VkfItem layer) {
  return !self->leader || (kind == self->leader->kind && vkf_layer_follows(layer, self->target, self->view));
}

/* That layer and all in it; for VKF_NONE, all in the image. */
static gboolean redraw_within(const Redraw *self, VkfItem outer, GError **error) {
  for (guint i = 0; i < self->waiting->len; i++) {
    VkfItem layer = g_array_index(self->waiting, VkfItem, i);
    if (layer == VKF_NONE || !gimp_item_is_valid(layer) || !is_within(layer, outer))
      continue;
    g_array_index(self->waiting, VkfItem, i) = VKF_NONE;
    const VkfKind *kind = vkf_layer_kind(layer);
    if (kind && !vkf_layer_is_kept(layer) && is_wanted(self, kind, layer) &&
        !redraw(self, kind, layer, error))
      return FALSE;
  }
  return TRUE;
}
// NOLINTEND(misc-no-recursion)

static gboolean redraw_layers(Redraw self, GError **error) {
  g_autoptr(GString) left_alone = self.left_alone = g_string_new(NULL);
  g_autoptr(GArray) layers = vkf_image_layers(self.call->image);
  self.waiting = layers;
  if (!redraw_within(&self, VKF_NONE, error))
    return FALSE;
  if (left_alone->len)
    g_message(_("These layers were not redrawn:%s"), left_alone->str);
  else if (self.sinks->len == 0)
    g_message("%s", _("This image has no fractal or low-poly layers."));
  return TRUE;
}

gboolean vkf_redraw_followers(VkfInvocation *call, GArray *sinks, GError **error) {
  VkfLayerSink leader = g_array_index(sinks, VkfLayerSink, 0);
  if (!leader.view)
    return TRUE;
  gboolean done = redraw_layers((Redraw){.call = call,
                                         .sinks = sinks,
                                         .leader = leader.recipe,
                                         .target = &leader.target,
                                         .view = leader.view},
                                error);
  for (guint i = 1; i < sinks->len; i++)
    g_array_index(sinks, VkfLayerSink, i).view = leader.view;
  return done;
}

gboolean vkf_redraw_all_run(VkfInvocation *call, GError **error) {
  g_autoptr(GArray) sinks = vkf_layer_sinks_new();
  if (!vkf_target_find(&(VkfTarget){0}, call->image, VKF_NONE, error) ||
      !redraw_layers((Redraw){call, sinks}, error))
    return FALSE;
  gboolean done = sinks->len == 0 || vkf_layer_sinks_commit(sinks, 0, error) != VKF_NONE;
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  return done;
}
