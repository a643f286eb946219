#include "escape/scene/stops.h"
#include "gtk/escape/dialog-private.h"
#include "layer/stored.h"

#define ABANDONED "vkfractal-abandoned"

enum { INSET_ITERATIONS = 400 };

static VkfSize wanted_size(const VkfDialog *self) {
  return vkf_widget_fit_pixels(self->canvas.widget, vkf_explorer_size(self->explorer));
}

void vkf_dialog_request(VkfDialog *self, VkfSearch search) {
  self->preview_size = wanted_size(self);
  vkf_previewer_request(self->previewer,
                        &(VkfPreviewRequest){vkf_explorer_scene(self->explorer),
                                             vkf_explorer_size(self->explorer), self->preview_size,
                                             self->call->device, .search = search});
}

static void show_scene(VkfDialog *self) {
  /* What a saved scene had automatic shows as such, with the saved value. */
  const VkfScene *scene = vkf_explorer_scene(self->explorer);
  g_autoptr(VkfScene) loose = vkf_scene_copy(scene);
  vkf_scene_restore_automatic(loose);
  vkf_view_uncrop(loose);
  vkf_form_show(self->shell.form, loose, self->resolved);
  vkf_code_box_update(&self->code);
  for (guint i = 0; i < self->gradients->len; i++)
    vkf_gradient_picker_update(self->gradients->pdata[i]);
  vkf_pages_update(self);
  vkf_toolbar_update(self);
}

static void offer_start(VkfDialog *self, const char *start, const char *better_code) {
  vkf_scene_free(self->advised);
  self->advised = start ? vkf_scene_copy(vkf_explorer_scene(self->explorer)) : NULL;
  vkf_code_box_offer(&self->code, start, better_code);
}

static void on_changed(void *data) {
  VkfDialog *self = data;
  g_clear_pointer(&self->resolved, vkf_scene_free);
  self->shell.refused = FALSE;
  vkf_shell_update_status(&self->shell);
  if (self->advised && vkf_scene_changes(self->advised, vkf_explorer_scene(self->explorer)) & VKF_CHANGES_SET)
    offer_start(self, NULL, NULL);
  vkf_dialog_request(self, VKF_SEARCH_NONE);
  vkf_canvas_set_notice(&self->canvas, NULL);
  show_scene(self);
}

void vkf_dialog_open(VkfDialog *self, const VkfScene *scene) {
  vkf_form_forget_typing(self->shell.form);
  vkf_code_box_forget_typing(&self->code);
  vkf_explorer_open(self->explorer, scene);
}

static void on_resized(void *data) {
  VkfDialog *self = data;
  VkfSize size = wanted_size(self);
  if (size.width != self->preview_size.width || size.height != self->preview_size.height)
    vkf_dialog_request(self, VKF_SEARCH_NONE);
}

/* As the Zoom field has it, in fewer digits. */
static char *zoom_text(const VkfScene *scene) {
  MPFR_DECL_INIT(zoom, 64);
  mpfr_set_str(zoom, scene->zoom, 10, MPFR_RNDN);
  mpfr_div_d(zoom, zoom, vkf_view_is_mapped(scene) ? 1 : scene->crop_size, MPFR_RNDN);
  return vkf_decimal_format(zoom, 4);
}

static void describe_frame(VkfDialog *self, const VkfPreviewEvent *event) {
  const VkfScene *scene = event->frame->scene;
  if (!self->resolved) {
    self->resolved = vkf_scene_copy(scene);
    show_scene(self);
  }
  vkf_canvas_set_notice(&self->canvas, NULL);
  g_autofree char *zoom = zoom_text(scene);
  g_autofree char *text =
      g_strdup_printf(_("Zoom %s  \u00b7  %d iterations  \u00b7  %.2f s  \u00b7  %s on %s"), zoom,
                      scene->iterations, event->seconds, event->numbers, event->device);
  vkf_shell_say(&self->shell, event->warning ? event->warning : text);
}

static void show_failure(VkfDialog *self, const VkfPreviewEvent *event) {
  self->shell.refused =
      event->kind == VKF_PREVIEW_FAILED && g_error_matches(event->error, VKF_ERROR, VKF_ERROR_INPUT);
  vkf_shell_say(&self->shell, event->error->message);
  /* An older frame, enlarged, must not pass for this view. */
  if (event->kind == VKF_PREVIEW_FAILED)
    vkf_canvas_set_notice(&self->canvas, event->error->message);
}

static void on_preview(VkfPreviewEvent *event, void *data) {
  VkfDialog *self = data;
  if (event->current) {
    if (event->kind == VKF_PREVIEW_PROGRESS)
      vkf_shell_show_progress(&self->shell, event->phase, event->fraction);
    else if (event->frame)
      describe_frame(self, event);
    else if (event->error)
      show_failure(self, event);
    else if (event->start)
      offer_start(self, event->start, event->better_code);
    else if (event->found)
      vkf_explorer_open(self->explorer, event->found);
  }
  /* Even an outdated frame is newer than the one on show. */
  if (event->frame)
    vkf_canvas_show(&self->canvas, g_steal_pointer(&event->frame));
}

static void on_inset(VkfPreviewEvent *event, void *data) {
  VkfDialog *self = data;
  if (event->frame)
    vkf_canvas_show_inset(&self->canvas, g_steal_pointer(&event->frame));
}

static void on_hovered(double x, double y, void *data) {
  VkfDialog *self = data;
  g_autoptr(VkfScene) julia = vkf_explorer_julia_at(self->explorer, x, y);
  julia->iterations = INSET_ITERATIONS;
  julia->antialias = 2;
  if (!self->inset_previewer)
    self->inset_previewer = vkf_previewer_new(self->devices, on_inset, self);
  vkf_previewer_request(self->inset_previewer,
                        &(VkfPreviewRequest){julia, VKF_INSET_SIZE,
                                             vkf_widget_pixels(self->canvas.widget, VKF_INSET_SIZE),
                                             self->call->device, .one_pass = TRUE});
}

static void on_picked(double x, double y, void *data) {
  VkfDialog *self = data;
  g_autoptr(VkfScene) julia = vkf_explorer_julia_at(self->explorer, x, y);
  vkf_explorer_open(self->explorer, julia);
}

static void build(VkfDialog *self) {
  VkfShell *shell = &self->shell;
  vkf_canvas_init(&self->canvas, self->explorer,
                  (VkfCanvasListener){on_resized, on_hovered, on_picked, self});
  vkf_pack(shell->left, vkf_toolbar_new(self), FALSE);
  vkf_pack(shell->left, self->canvas.widget, TRUE);
  vkf_shell_add_hint(
      shell,
      _("Wheel: zoom   \u00b7   Drag: move   \u00b7   Shift+drag: zoom to a box   \u00b7   Ctrl+drag: turn"));
  self->placing.paint_warning = vkf_shell_add_paint_warning(shell);
  vkf_pack(shell->right, vkf_pages_new(self), TRUE);
  vkf_pack(shell->right, vkf_smooth_button_new(self), FALSE);
  vkf_pack(shell->right, vkf_placing_choices_new(self), FALSE);
  gtk_widget_show_all(gtk_dialog_get_content_area(GTK_DIALOG(shell->window)));
  vkf_opening_accept_drops(self);
  vkf_placing_update(self);
  show_scene(self);
  gtk_widget_grab_focus(self->canvas.widget);
}

static void reset(void *self) {
  g_autoptr(VkfScene) scene = vkf_scene_new();
  vkf_scene_find_gradient(scene, NULL, NULL);
  vkf_dialog_open(self, scene);
}

static void resume(void *self) {
  g_autoptr(VkfScene) scene = vkf_recall_scene(ABANDONED);
  if (scene)
    vkf_dialog_open(self, scene);
}

gboolean vkf_dialog_run(VkfDialogSetup *setup, VkfRequest *request, VkfCall *call, VkfRenderer **renderer) {
  g_autoptr(VkfSharedDevices) devices = vkf_shared_devices_new();
  VkfDialog self = {.setup = setup, .call = call, .devices = devices};
  vkf_shell_init(&self.shell, _("vkfractal"), "vkfractal", "guide", (VkfSize){1500, 800});
  g_autoptr(VkfScene) abandoned = vkf_recall_scene(ABANDONED);
  if (abandoned)
    vkf_shell_offer(&self.shell, _("Resume"), _("Go back to where you were when you last cancelled."),
                    resume);
  self.explorer = vkf_placing_start(&self, request->scene, on_changed);
  self.previewer = vkf_previewer_new(devices, on_preview, &self);
  self.gradients = g_ptr_array_new_with_free_func((GDestroyNotify)vkf_gradient_picker_free);
  build(&self);
  gboolean ok = vkf_shell_run(&self.shell, reset, &self);
  if (ok || vkf_explorer_can_travel(self.explorer, -1))
    vkf_remember_scene(ABANDONED, ok ? NULL : vkf_explorer_scene(self.explorer));

  /* The values that the preview measured, so that the layer has the very same. */
  vkf_scene_free(request->scene);
  request->scene =
      self.resolved ? g_steal_pointer(&self.resolved) : vkf_scene_copy(vkf_explorer_scene(self.explorer));
  vkf_previewer_free(self.inset_previewer);
  *renderer = vkf_previewer_finish(self.previewer, self.call->device);
  vkf_opening_clear(&self.opening);
  vkf_canvas_clear(&self.canvas);
  vkf_backdrop_free(self.placing.backdrop);
  vkf_code_box_clear(&self.code);
  g_ptr_array_unref(self.gradients);
  vkf_scene_free(self.advised);
  vkf_form_free(self.shell.form);
  vkf_form_free(self.call_form);
  vkf_explorer_free(self.explorer);
  return ok;
}
