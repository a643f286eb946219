#include "gtk/lowpoly/private.h"

void vkf_lowpoly_dialog_preview(void *dialog) {
  VkfLowpolyDialog *self = dialog;
  VkfRect area = vkf_viewport_area(&self->canvas.viewport);
  self->previewing = TRUE;
  self->view_is_stale = FALSE;
  vkf_lowpoly_previewer_request(self->previewer, self->request, (VkfSize){area.width, area.height},
                                vkf_viewport_visible(&self->canvas.viewport), self->call->device);
}

/* A new request would start the placing of points again, so a move waits for the preview under way. */
static void on_view_changed(void *data) {
  VkfLowpolyDialog *self = data;
  self->view_is_stale = TRUE;
  if (!self->previewing)
    vkf_lowpoly_dialog_preview(self);
}

static void show_request(VkfLowpolyDialog *self) {
  vkf_form_show(self->shell.form, self->request->style, NULL);
  vkf_lowpoly_panel_update(self);
  vkf_lowpoly_toolbar_update(self);
  vkf_lowpoly_canvas_mark(&self->canvas, self->request);
}

static void on_changed(VkfLowpolyDialog *self) {
  show_request(self);
  self->shell.refused = FALSE;
  vkf_shell_update_status(&self->shell);
  vkf_lowpoly_dialog_preview(self);
}

static gboolean on_edited(const char *key, const char *text, void *data, GError **error) {
  VkfLowpolyDialog *self = data;
  if (!vkf_settings_set(&vkf_style_settings, self->request->style, key, text, error))
    return FALSE;
  vkf_lowpoly_history_add(&self->history, self->request, key);
  on_changed(self);
  return TRUE;
}

static void adopt(VkfLowpolyDialog *self, VkfLowpolyRequest request) {
  vkf_lowpoly_request_clear(self->request);
  *self->request = request;
  vkf_lowpoly_history_add(&self->history, self->request, NULL);
  on_changed(self);
}

void vkf_lowpoly_dialog_set(VkfLowpolyDialog *self, const char *key, const char *text) {
  VkfLowpolyRequest trial = vkf_lowpoly_request_copy(self->request);
  gboolean names_a_file = g_str_equal(key, "mask") || g_str_equal(key, "points-file");
  g_autoptr(GError) error = NULL;
  if (vkf_settings_set(&vkf_style_settings, trial.style, key, text, &error) &&
      (!names_a_file || vkf_lowpoly_request_load(&trial, &error))) {
    adopt(self, trial);
    return;
  }
  vkf_lowpoly_request_clear(&trial);
  show_request(self);
  vkf_shell_say(&self->shell, error->message);
}

void vkf_lowpoly_dialog_travel(VkfLowpolyDialog *self, int way) {
  if (!vkf_lowpoly_history_travel(&self->history, way, self->request))
    return;
  vkf_form_forget_typing(self->shell.form);
  on_changed(self);
}

static void reset(void *data) {
  VkfLowpolyDialog *self = data;
  VkfLowpolyRequest request = vkf_lowpoly_request_new();
  request.finder = self->request->finder;
  vkf_words_apply(vkf_lowpoly_request_sink(&request), VKF_LOWPOLY_DIALOG_START, NULL);
  vkf_form_forget_typing(self->shell.form);
  adopt(self, request);
}

static void on_stroked(const char *stroke, void *data) {
  VkfLowpolyDialog *self = data;
  const char *before = self->request->style->strokes;
  g_autofree char *strokes = before ? g_strconcat(before, "; ", stroke, NULL) : g_strdup(stroke);
  vkf_lowpoly_dialog_set(self, "strokes", strokes);
}

static void on_validity(void *data) {
  vkf_shell_update_status(&((VkfLowpolyDialog *)data)->shell);
}

static void on_news(const VkfNews *news, void *data) {
  VkfLowpolyDialog *self = data;
  const VkfLowpolyPreview *preview = news->result;
  if (preview && !preview->error)
    vkf_lowpoly_canvas_show(&self->canvas, preview);
  if (!news->current)
    return;
  self->shell.refused = preview && g_error_matches(preview->error, VKF_ERROR, VKF_ERROR_INPUT);
  if (!preview) {
    vkf_shell_show_progress(&self->shell, news->phase, news->fraction);
    return;
  }
  g_autofree char *text =
      preview->error ? g_strdup(preview->error->message)
                     : g_strdup_printf(_("%u points  \u00b7  %u triangles  \u00b7  %.2f s  \u00b7  %s"),
                                       preview->points, preview->triangles, news->seconds, preview->device);
  vkf_shell_say(&self->shell, text);
  self->previewing = FALSE;
  if (self->view_is_stale && !preview->error)
    vkf_lowpoly_dialog_preview(self);
}

gboolean vkf_lowpoly_dialog_run(const VkfLowpolySetup *setup, VkfLowpolyRequest *request, VkfCall *call) {
  VkfLowpolyDialog self = {.setup = setup, .request = request, .call = call};
  vkf_shell_init(&self.shell, _("Low Poly"), "vkfractal-lowpoly", "lowpoly", (VkfSize){1300, 760});
  self.shell.form = vkf_form_new(&vkf_style_settings, (VkfFormListener){on_edited, on_validity, &self});
  self.previewer = vkf_lowpoly_previewer_new(setup->sketch, on_news, &self);
  vkf_lowpoly_history_init(&self.history, request);
  vkf_lowpoly_canvas_init(&self.canvas, setup->sketch,
                          (VkfLowpolyCanvasListener){on_view_changed, on_stroked, &self});
  self.canvas.image = setup->image;
  vkf_lowpoly_toolbar_add(&self, self.shell.left);
  if (setup->reopened)
    vkf_lowpoly_origin_add(&self);
  vkf_lowpoly_panel_add(&self, self.shell.right);
  gtk_widget_show_all(gtk_dialog_get_content_area(GTK_DIALOG(self.shell.window)));
  show_request(&self);
  gtk_widget_grab_focus(self.canvas.widget);

  gboolean ok = vkf_shell_run(&self.shell, reset, &self);
  vkf_lowpoly_previewer_free(self.previewer);
  vkf_form_free(self.shell.form);
  vkf_lowpoly_canvas_clear(&self.canvas);
  vkf_lowpoly_history_clear(&self.history);
  g_free(self.svg_path);
  return ok;
}
