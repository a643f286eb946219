#include "gtk/escape/dialog.h"

enum { INSET_ITERATIONS = 400 };

/* The preview */

static void aim(VkfDialog *dialog, VkfPreviewRequest *request) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  request->job.size = self->preview_size = vkf_canvas_pixels(&self->canvas);
  request->advise = vkf_advise_start;
}

static void on_resized(void *data) {
  VkfEscapeDialog *self = data;
  VkfSize size = vkf_canvas_pixels(&self->canvas);
  if (size.width != self->preview_size.width || size.height != self->preview_size.height)
    vkf_dialog_preview(&self->common);
}

static void offer_start(VkfEscapeDialog *self, const char *start, const char *better_code) {
  vkf_scene_free(self->advised);
  self->advised = start ? vkf_scene_copy(vkf_explorer_scene(self->common.explorer)) : NULL;
  vkf_code_box_offer(&self->code, start, better_code);
}

static void hear(VkfDialog *dialog, VkfPreviewEvent *event) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  if (event->current && event->advice)
    offer_start(self, event->advice[0], event->advice[1]);
  /* An older preview, enlarged, must not pass for a view that has failed. */
  if (event->current && (event->preview || (event->error && !event->is_of_search)))
    vkf_canvas_set_notice(&self->canvas, event->error ? event->error->message : NULL);
  /* Even an outdated preview is newer than the one on show. */
  if (event->preview)
    vkf_canvas_show(&self->canvas, g_steal_pointer(&event->preview));
}

static void set_backdrop(VkfDialog *dialog, VkfBackdrop *backdrop) {
  vkf_canvas_set_backdrop(&vkf_as_escape_dialog(dialog)->canvas, backdrop);
}

/* Picking a Julia set */

static void on_inset(VkfPreviewEvent *event, void *data) {
  VkfEscapeDialog *self = data;
  if (event->preview)
    vkf_canvas_show_inset(&self->canvas, g_steal_pointer(&event->preview));
}

static void on_hovered(double x, double y, void *data) {
  VkfEscapeDialog *self = data;
  g_autoptr(VkfScene) julia = vkf_explorer_julia_at(self->common.explorer, x, y);
  julia->iterations = INSET_ITERATIONS;
  julia->antialias = 2;
  if (!self->inset_previewer)
    self->inset_previewer = vkf_previewer_new(&vkf_escape_kind, self->common.devices, on_inset, self);
  VkfPreviewJob job = {.recipe = &julia->recipe,
                       .full_size = VKF_INSET_SIZE,
                       .size = vkf_widget_pixels(self->canvas.widget, VKF_INSET_SIZE),
                       .one_pass = TRUE};
  vkf_previewer_request(self->inset_previewer, &(VkfPreviewRequest){job, self->common.call->device});
}

static void on_picked(double x, double y, void *data) {
  VkfDialog *dialog = data;
  g_autoptr(VkfScene) julia = vkf_explorer_julia_at(dialog->explorer, x, y);
  vkf_explorer_open(dialog->explorer, &julia->recipe);
}

/* The settings */

static void show_recipe(VkfDialog *dialog, gboolean is_new) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  const VkfScene *scene = vkf_explorer_scene(dialog->explorer);
  if (self->advised && vkf_scene_changes(self->advised, scene) & VKF_CHANGES_SET)
    offer_start(self, NULL, NULL);
  if (is_new)
    vkf_canvas_set_notice(&self->canvas, NULL);
  /* What a saved scene had automatic shows as such, with the saved value. */
  g_autoptr(VkfScene) loose = vkf_scene_copy(scene);
  vkf_scene_restore_automatic(loose);
  vkf_view_uncrop(loose);
  vkf_form_show(dialog->shell.form, loose, dialog->resolved);
  vkf_code_box_update(&self->code);
  vkf_trap_picker_update(&self->picture);
  vkf_toolbar_update(self);
}

/* An automatic memory would jump to the usual one as soon as the range is the user's own. */
static void pin_memory(VkfDialog *dialog, const char *key, const char *text) {
  const VkfScene *resolved = vkf_as_scene(dialog->resolved);
  gboolean pins_range =
      (g_str_equal(key, "period") || g_str_equal(key, "color-start")) && !g_str_equal(text, "auto");
  if (pins_range && resolved && !vkf_explorer_scene(dialog->explorer)->memory &&
      resolved->memory != VKF_USUAL_MEMORY) {
    g_autofree char *memory = g_strdup_printf("%d", resolved->memory);
    vkf_explorer_set(dialog->explorer, "memory", memory, NULL);
  }
}

static void forget_typing(VkfDialog *dialog) {
  vkf_code_box_forget_typing(&vkf_as_escape_dialog(dialog)->code);
}

static char *read_pasted_point(const VkfDialog *dialog, const char *text) {
  g_autofree char *re = NULL;
  g_autofree char *im = NULL;
  g_autoptr(VkfScene) shown = vkf_scene_copy(vkf_explorer_scene(dialog->explorer));
  vkf_view_uncrop(shown);
  return vkf_complex_split(text, &re, &im) ? g_strdup_printf("re='%s' im='%s' zoom=%s", re, im, shown->zoom)
                                           : NULL;
}

/* The window */

static gboolean add_own(VkfDialog *dialog, GtkWidget *grid, const char *key) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  if (g_str_equal(key, "code"))
    vkf_code_box_init(&self->code, dialog->explorer, &dialog->shell, grid);
  else if (g_str_equal(key, "trap-image"))
    vkf_trap_picker_init(&self->picture, dialog->explorer, &dialog->shell, grid);
  else
    return FALSE;
  return TRUE;
}

static GtkWidget *hint_new(void) {
  const char *text =
      _("Wheel: zoom   \u00b7   Drag: move   \u00b7   Shift+drag: zoom to a box   \u00b7   Ctrl+drag: turn");
  GtkWidget *hint = g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gimp_label_set_attributes(GTK_LABEL(hint), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, PANGO_ATTR_SCALE,
                            PANGO_SCALE_SMALL, -1);
  return hint;
}

static GtkWidget *build(VkfDialog *dialog) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  VkfShell *shell = &dialog->shell;
  vkf_canvas_init(
      &self->canvas, dialog->explorer,
      (VkfCanvasListener){.resized = on_resized, .hovered = on_hovered, .picked = on_picked, .data = self});
  vkf_pack(shell->left, vkf_toolbar_new(self), FALSE);
  vkf_pack(shell->left, self->canvas.widget, TRUE);
  vkf_pack(shell->left, hint_new(), FALSE);
  vkf_pages_add(dialog, add_own);
  vkf_pack(shell->right, vkf_smooth_button_new(self), FALSE);
  vkf_pack(shell->right, vkf_placing_choices_new(dialog), FALSE);
  return self->canvas.widget;
}

static void clear(VkfDialog *dialog) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  vkf_previewer_free(self->inset_previewer);
  vkf_canvas_clear(&self->canvas);
  vkf_code_box_clear(&self->code);
  vkf_scene_free(self->advised);
}

const VkfFront vkf_escape_front = {
    .kind = &vkf_escape_kind,
    .procedures = vkf_escape_procedures,
    .title = N_("vkfractal"),
    .role = "vkfractal",
    .manual_page = "guide",
    .largest_window = {1500, 800},
    .dialog_size = sizeof(VkfEscapeDialog),
    .build = build,
    .clear = clear,
    .show_recipe = show_recipe,
    .aim = aim,
    .hear = hear,
    .before_edit = pin_memory,
    .forget_typing = forget_typing,
    .read_pasted = read_pasted_point,
    .set_backdrop = set_backdrop,
};
