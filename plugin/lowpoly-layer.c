#include "lowpoly-layer.h"

#include "gtk/lowpoly/dialog.h"
#include "layer/digest.h"
#include "layer/sink.h"
#include "layer/source-link.h"
#include "layer/stored.h"
#include "layer/subject.h"
#include "lowpoly/lowpoly.h"
#include "lowpoly/mesh-writer.h"

#define LAST_STYLE "vkfractal-lowpoly-style"
#define LAST_PICTURE "vkfractal-lowpoly-picture"

typedef struct {
  VkfInvocation *call;
  VkfLowpolyRequest request;
  gboolean reopen;
  gboolean may_hold_work; /* any layer that the dialog offers to replace */
} Run;

static void run_clear(Run *self) {
  vkf_lowpoly_request_clear(&self->request);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* From the topmost down. */
static GArray *find_subjects(const Run *self, gboolean replace, GError **error) {
  return vkf_subjects_find(self->call->image, self->call->drawables, replace, self->reopen, error);
}

static gboolean find_topmost(const Run *self, gboolean replace, VkfSubject *subject, GError **error) {
  g_autoptr(GArray) subjects = find_subjects(self, replace, error);
  if (subjects)
    *subject = g_array_index(subjects, VkfSubject, 0);
  return subjects != NULL;
}

/* The settings */

static gboolean set_key(const char *key, const char *text, void *data, GError **error) {
  static const VkfSetting reopen = {VKF_ROW(Run, "reopen", BOOLEAN, reopen, "false")};
  Run *self = data;
  return g_ascii_strcasecmp(key, reopen.key) == 0
             ? vkf_settings_set(&(VkfSettingTable){&reopen, 1}, self, key, text, error)
             : vkf_settings_set(&vkf_style_settings, self->request.style, key, text, error);
}

static gboolean apply_call(Run *self, GError **error) {
  return vkf_call_apply(self->call->keys, (VkfWordSink){set_key, self}, vkf_invocation_settings(self->call),
                        error);
}

static void restart(Run *self) {
  vkf_lowpoly_request_clear(&self->request);
  self->request = vkf_lowpoly_request_new();
}

static char *picture_id(const VkfSubject *subject) {
  VkfItem origin = vkf_subject_origin(subject);
  return g_strdup_printf("%d", origin != VKF_NONE ? gimp_item_get_id(origin) : -1);
}

static void start_from_last(Run *self, const VkfSubject *subject) {
  g_autofree char *last = vkf_recall(LAST_STYLE);
  g_autofree char *last_picture = vkf_recall(LAST_PICTURE);
  g_autofree char *picture = picture_id(subject);
  VkfWordSink sink = vkf_lowpoly_request_sink(&self->request);
  vkf_words_apply(sink, last || self->call->mode != GIMP_RUN_INTERACTIVE ? last : VKF_LOWPOLY_DIALOG_START,
                  NULL);
  /* What mattered in one picture is nothing to another. */
  if (g_strcmp0(picture, last_picture) != 0)
    vkf_words_apply(sink, "mask=none strokes=none", NULL);
}

static gboolean start_from_layer(Run *self, VkfItem layer, GError **error) {
  g_auto(VkfLowpolyRecord) record;
  if (vkf_lowpoly_record_read(&record, layer, error) &&
      vkf_words_apply(vkf_lowpoly_request_sink(&self->request), record.settings, error))
    return TRUE;
  g_prefix_error(error, "%s", _("The settings stored with this layer cannot be read: "));
  return FALSE;
}

static gboolean any_may_hold_work(const GArray *subjects) {
  for (guint i = 0; i < subjects->len; i++)
    if (!vkf_layer_is_as_rendered(g_array_index(subjects, VkfSubject, i).target.layer, NULL))
      return TRUE;
  return FALSE;
}

static gboolean gather(Run *self, GError **error) {
  VkfInvocation *call = self->call;
  VkfSubject subject;
  /* The call's words come first, since reopen is among them, and again last, since they win. */
  if (!apply_call(self, error) || !find_topmost(self, FALSE, &subject, error))
    return FALSE;
  restart(self);
  gboolean asks = call->mode == GIMP_RUN_INTERACTIVE;
  g_autoptr(GError) damaged = NULL;
  if (subject.reopened && call->mode != GIMP_RUN_WITH_LAST_VALS) {
    if (!start_from_layer(self, subject.target.layer, asks ? &damaged : error) && !asks)
      return FALSE;
    g_autoptr(GArray) replaced = asks ? find_subjects(self, TRUE, NULL) : NULL;
    self->may_hold_work = replaced && any_may_hold_work(replaced);
    call->keys->replace =
        replaced && !self->may_hold_work && !damaged && vkf_subject_origin(&subject) != VKF_NONE;
  } else if (vkf_invocation_resumes(call)) {
    start_from_last(self, &subject);
  }
  if (damaged)
    gimp_message(damaged->message);
  return apply_call(self, error);
}

/* Making the triangles */

typedef struct {
  VkfDrawableSource picture;
  VkfLowpoly made;
} Work;

static void work_clear(Work *self) {
  vkf_lowpoly_clear(&self->made);
  vkf_drawable_source_clear(&self->picture);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

static gboolean triangulate(const Run *self, const VkfSubject *subject, GPtrArray *gpus, Work *work,
                            const VkfWatch *watch, GError **error) {
  g_auto(VkfLowpolyRequest) request = vkf_lowpoly_request_copy(&self->request);
  request.finder = vkf_channel_masks(&work->picture);
  return vkf_subject_open(subject, &work->picture, error) && vkf_lowpoly_request_load(&request, error) &&
         vkf_lowpoly_init(&work->made,
                          &(VkfLowpolyJob){request.style, request.files, &work->picture.source, gpus}, watch,
                          error);
}

static GPtrArray *open_gpus(const Run *self, GError **error) {
  return vkf_gpus_open(&(VkfDeviceChoice){.devices = self->call->keys->device}, error);
}

static gboolean export_svg(const char *path, void *data, GError **error) {
  const Run *self = data;
  VkfSubject subject;
  g_autoptr(GPtrArray) gpus =
      find_topmost(self, self->call->keys->replace, &subject, error) ? open_gpus(self, error) : NULL;
  if (!gpus)
    return FALSE;
  VkfWatch watch = vkf_invocation_watch(self->call, _("Low Poly"));
  g_auto(Work) work = {0};
  g_autoptr(VkfOutput) output =
      triangulate(self, &subject, gpus, &work, &watch, error) ? vkf_output_new(path, error) : NULL;
  /* First, since Cancel on GIMP's progress bar would kill us and leave the temporary file. */
  gimp_progress_end();
  if (output)
    vkf_facets_to_srgb(work.made.facets, &work.picture.source);
  return output &&
         vkf_write_svg(output, work.made.facets, self->request.style, work.picture.source.size, 0, NULL,
                       error) &&
         vkf_output_finish(output, error);
}

/* The dialog */

static void load_or_drop(VkfLowpolyRequest *request, char **name) {
  g_autoptr(GError) error = NULL;
  if (vkf_lowpoly_request_load(request, &error))
    return;
  gimp_message(error->message);
  g_clear_pointer(name, g_free);
}

/* A file or a channel that has gone since it was last used must not lock the user out. */
static void load_what_is_left(VkfLowpolyRequest *request) {
  char *mask = g_steal_pointer(&request->style->mask);
  load_or_drop(request, &request->style->points_file);
  request->style->mask = mask;
  if (mask)
    load_or_drop(request, &request->style->mask);
}

static gboolean ask(Run *self, GError **error) {
  VkfInvocation *call = self->call;
  VkfSubject subject, replaced;
  g_auto(VkfDrawableSource) picture = {0};
  if (!find_topmost(self, call->keys->replace, &subject, error) ||
      !vkf_subject_open(&subject, &picture, error))
    return FALSE;
  VkfWatch watch = vkf_invocation_watch(call, _(vkf_phase_read.label));
  g_autoptr(VkfSketch) sketch = vkf_sketch_new(&picture.source, &watch, error);
  gimp_progress_end();
  if (!sketch)
    return FALSE;
  VkfItem origin = vkf_subject_origin(&subject);
  g_autofree char *source_name = subject.reopened && origin != VKF_NONE ? gimp_item_get_name(origin) : NULL;
  g_auto(GStrv) channels = vkf_channel_names(call->image);
  VkfLowpolySetup setup = {.sketch = sketch,
                           .image = call->image,
                           .channels = channels,
                           .reopened = subject.reopened,
                           .source_name = source_name,
                           .can_replace = subject.reopened && find_topmost(self, TRUE, &replaced, NULL),
                           .may_hold_work = self->may_hold_work,
                           .export_svg = export_svg,
                           .data = self};
  self->request.finder = vkf_channel_masks(&picture);
  load_what_is_left(&self->request);
  gboolean accepted = vkf_lowpoly_dialog_run(&setup, &self->request, call->keys);
  self->request.finder = (VkfMaskFinder){0};
  if (!accepted)
    return vkf_fail_as_cancelled(error);
  g_autofree char *words = vkf_settings_to_string(&vkf_style_settings, self->request.style);
  g_autofree char *id = picture_id(&subject);
  vkf_remember(LAST_STYLE, words);
  vkf_remember(LAST_PICTURE, id);
  return TRUE;
}

/* The layers */

static void copy_mask(VkfItem from, VkfItem to) {
  VkfItem mask = gimp_layer_get_mask(from);
  if (mask == VKF_NONE)
    return;
  VkfItem copy = gimp_layer_create_mask(to, GIMP_ADD_MASK_WHITE);
  gimp_layer_add_mask(to, copy);
  g_autoptr(GObject) source = G_OBJECT(gimp_drawable_get_buffer(mask));
  g_autoptr(GObject) sink = G_OBJECT(gimp_drawable_get_buffer(copy));
  gegl_buffer_copy(GEGL_BUFFER(source), NULL, GEGL_ABYSS_NONE, GEGL_BUFFER(sink), NULL);
  gimp_layer_set_apply_mask(to, gimp_layer_get_apply_mask(from));
  gimp_layer_set_edit_mask(to, FALSE);
}

static gboolean render_layer(const Run *self, const VkfSubject *subject, GPtrArray *gpus, VkfLayerSink *sink,
                             GError **error) {
  VkfWatch watch = vkf_invocation_watch(self->call, _("Low Poly"));
  const char *name = self->call->keys->layer_name ? self->call->keys->layer_name : _("Low Poly");
  if (!vkf_layer_sink_init(sink, &subject->target, name, error))
    return FALSE;
  if (subject->reopened && !subject->target.replace)
    copy_mask(subject->target.layer, sink->layer);
  g_auto(Work) work = {0};
  if (!triangulate(self, subject, gpus, &work, &watch, error))
    return FALSE;
  sink->left = work.picture.area.x - subject->source.bounds.x;
  sink->top = work.picture.area.y - subject->source.bounds.y;
  VkfPaintJob job = {work.made.facets, self->request.style, work.picture.source.size,
                     sink->pixels,     vkf_layer_sink_add,  sink};
  return vkf_facets_paint(&job, &watch, error);
}

/* Draws the layer that `sink` replaces once more, as it remembers itself. */
static void prove_replaced(const Run *self, GPtrArray *gpus, VkfLayerSink *sink) {
  if (!vkf_lowpoly_record_exists(sink->target.layer) || !vkf_layer_sink_wants_proof(sink))
    return;
  VkfSubject subject = vkf_subject_reopen(sink->target);
  g_auto(Run) old = {self->call, vkf_lowpoly_request_new()};
  g_auto(VkfLayerSink) again = {.layer = VKF_NONE};
  if (vkf_subject_origin(&subject) != VKF_NONE && start_from_layer(&old, sink->target.layer, NULL) &&
      render_layer(&old, &subject, gpus, &again, NULL))
    vkf_layer_sink_add_proof(sink, &again);
}

/* One for each drawable: all or none. */
static VkfItem render_layers(const Run *self, GError **error) {
  g_autoptr(GArray) subjects = find_subjects(self, self->call->keys->replace, error);
  g_autoptr(GPtrArray) gpus = subjects ? open_gpus(self, error) : NULL;
  if (!gpus)
    return VKF_NONE;
  g_autofree char *settings = vkf_settings_to_string(&vkf_style_settings, self->request.style);
  g_autoptr(GArray) sinks = vkf_layer_sinks_new();
  for (guint i = 0; i < subjects->len; i++) {
    const VkfSubject *subject = &g_array_index(subjects, VkfSubject, i);
    if (subject->reopened && vkf_subject_origin(subject) == VKF_NONE &&
        self->call->mode == GIMP_RUN_NONINTERACTIVE) {
      vkf_fail(error, VKF_ERROR_INPUT,
               _("reopen=true: the picture that this layer was made from is not in the image"));
      return VKF_NONE;
    }
    g_array_append_vals(sinks, &(VkfLayerSink){.layer = VKF_NONE}, 1);
    VkfLayerSink *sink = &g_array_index(sinks, VkfLayerSink, i);
    if (!render_layer(self, subject, gpus, sink, error))
      return VKF_NONE;
    prove_replaced(self, gpus, sink);
    sink->warned = self->may_hold_work;
    sink->keys = self->call->keys;
    sink->record = (VkfLowpolyRecord){settings, vkf_subject_origin(subject), subject->source.bounds};
  }
  gimp_progress_update(1);
  return vkf_layer_sinks_commit(sinks, sinks->len, error);
}

gboolean vkf_lowpoly_layer_run(VkfInvocation *call, GError **error) {
  g_auto(Run) run = {call, vkf_lowpoly_request_new(), .reopen = call->mode != GIMP_RUN_NONINTERACTIVE};
  if (!gather(&run, error) || (call->mode == GIMP_RUN_INTERACTIVE && !ask(&run, error)))
    return FALSE;
  /* The drawable is read again: the dialog is not modal, so the image may have changed. */
  call->layer = render_layers(&run, error);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush();
  return call->layer != VKF_NONE;
}
