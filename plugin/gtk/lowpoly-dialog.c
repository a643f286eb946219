#include "gtk/lowpoly-dialog.h"

#include "explore/lowpoly-previewer.h"
#include "gtk/shell.h"

enum { PANEL_WIDTH = 340, MOST_ORIGINAL_SIDE = 32767, RANDOM_SEEDS = 1000000 };

typedef struct {
  VkfShell shell;
  VkfLowpolyRequest *request;
  VkfCall *call;
  const VkfSketch *sketch;
  VkfLowpolyPreviewer *previewer;
  VkfSize preview_size;
  cairo_surface_t *preview, *original;
  gboolean comparing;
  GtkWidget *canvas, *shuffle, *file, *no_file;
} Dialog;

static void request_preview(void *data) {
  Dialog *self = data;
  self->preview_size = vkf_widget_fit_pixels(self->canvas, self->sketch->full_size);
  vkf_lowpoly_previewer_request(self->previewer, self->request, self->preview_size, self->call->device);
}

static void show_style(Dialog *self) {
  const char *path = self->request->style->points_file;
  g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
  g_autofree char *shown = name ? vkf_excerpt(name) : NULL;
  vkf_form_show(self->shell.form, self->request->style, NULL);
  gtk_button_set_label(GTK_BUTTON(self->file), shown ? shown : _("Choose..."));
  gtk_widget_set_visible(self->no_file, path != NULL);
  gtk_widget_set_visible(self->shuffle, path == NULL);
}

static void on_changed(Dialog *self) {
  show_style(self);
  self->shell.refused = FALSE;
  vkf_shell_update_status(&self->shell);
  request_preview(self);
}

static gboolean on_edited(const char *key, const char *text, void *data, GError **error) {
  Dialog *self = data;
  if (!vkf_settings_set(&vkf_style_settings, self->request->style, key, text, error))
    return FALSE;
  on_changed(self);
  return TRUE;
}

static void on_validity(void *data) {
  vkf_shell_update_status(&((Dialog *)data)->shell);
}

static void on_news(const VkfNews *news, void *data) {
  Dialog *self = data;
  const VkfLowpolyPreview *preview = news->result;
  if (preview && !preview->error) {
    cairo_surface_destroy(self->preview);
    self->preview = cairo_surface_reference(preview->surface);
    gtk_widget_queue_draw(self->canvas);
  }
  if (!news->current)
    return;
  self->shell.refused = preview && g_error_matches(preview->error, VKF_ERROR, VKF_ERROR_INPUT);
  if (!preview) {
    vkf_shell_show_progress(&self->shell, news->phase, news->fraction);
  } else if (preview->error) {
    vkf_shell_say(&self->shell, preview->error->message);
  } else {
    g_autofree char *text =
        g_strdup_printf(_("%u points  \u00b7  %u triangles  \u00b7  %.2f s  \u00b7  %s"), preview->points,
                        preview->triangles, news->seconds, preview->device);
    vkf_shell_say(&self->shell, text);
  }
}

/* The canvas */

static cairo_surface_t *surface_of(const VkfSketch *sketch) {
  VkfSize size = sketch->size;
  if (MAX(size.width, size.height) > MOST_ORIGINAL_SIDE)
    return NULL;
  size_t count = (size_t)size.width * (size_t)size.height;
  g_autofree VkfEncoder *encoder = vkf_encoder_new(VKF_PIXELS_RGBA8);
  g_autofree guint32 *pixels = g_new(guint32, count);
  vkf_encode(encoder, sketch->cells, pixels, count);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height);
  vkf_surface_add(&(VkfStrip){{0, 0, size.width, size.height}, pixels}, surface, NULL);
  return surface;
}

static void draw(cairo_t *cr, void *data) {
  const Dialog *self = data;
  cairo_surface_t *surface = self->preview && !self->comparing ? self->preview : self->original;
  if (!surface)
    return;
  VkfRect area = vkf_widget_fit(self->canvas, self->sketch->full_size);
  cairo_translate(cr, area.x, area.y);
  cairo_rectangle(cr, 0, 0, area.width, area.height);
  cairo_clip(cr);
  vkf_set_source_checks(cr);
  cairo_paint(cr);
  cairo_scale(cr, (double)area.width / cairo_image_surface_get_width(surface),
              (double)area.height / cairo_image_surface_get_height(surface));
  cairo_set_source_surface(cr, surface, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
  cairo_paint(cr);
}

static gboolean on_button(Dialog *self, const GdkEventButton *event) {
  self->comparing = event->type != GDK_BUTTON_RELEASE;
  gtk_widget_queue_draw(self->canvas);
  return TRUE;
}

static void on_resized(Dialog *self) {
  VkfSize size = vkf_widget_fit_pixels(self->canvas, self->sketch->full_size);
  if (size.width != self->preview_size.width || size.height != self->preview_size.height)
    request_preview(self);
}

static GtkWidget *canvas_new(Dialog *self) {
  GtkWidget *canvas = vkf_drawing_area_new((VkfAreaListener){draw, .data = self});
  gtk_widget_set_size_request(canvas, 400, 300);
  gtk_widget_add_events(canvas, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK);
  return g_object_connect(canvas, "swapped-signal::button-press-event", on_button, self,
                          "swapped-signal::button-release-event", on_button, self,
                          "swapped-signal-after::size-allocate", on_resized, self, NULL);
}

/* The settings */

static void on_shuffle(Dialog *self) {
  self->request->style->seed = g_random_int_range(0, RANDOM_SEEDS);
  on_changed(self);
}

/* A file that cannot be used changes nothing. */
static void use_file(Dialog *self, const char *path) {
  g_auto(VkfLowpolyRequest) trial = {vkf_settings_copy(&vkf_style_settings, self->request->style)};
  g_autoptr(GError) error = NULL;
  if (!vkf_settings_set(&vkf_style_settings, trial.style, "points-file", path, &error) ||
      !vkf_lowpoly_request_load(&trial, &error)) {
    vkf_shell_say(&self->shell, error->message);
    return;
  }
  VkfLowpolyRequest old = {self->request->style, self->request->points};
  *self->request = (VkfLowpolyRequest){trial.style, trial.points};
  trial = old;
  on_changed(self);
}

static void on_no_file(Dialog *self) {
  use_file(self, "none");
}

static void on_file(Dialog *self) {
  const char *last = self->request->style->points_file;
  g_autofree char *beside = last && g_path_is_absolute(last) ? g_path_get_dirname(last) : NULL;
  g_autofree char *path =
      vkf_shell_choose_file(&self->shell, _("Open Points"), beside ? beside : g_get_home_dir(), NULL);
  if (path)
    use_file(self, path);
}

static GtkWidget *button_new(Dialog *self, const char *label, void (*clicked)(Dialog *self)) {
  GtkWidget *button = label ? gtk_button_new_with_mnemonic(label) : gtk_button_new();
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), self);
  return button;
}

static void add_settings(Dialog *self, GtkWidget *panel) {
  GtkWidget *grid = vkf_shell_add_group(&self->shell, panel, _("Mesh"), "points placement detail seed");
  self->shuffle = button_new(self, _("Ne_w Seed"), on_shuffle);
  vkf_form_grid_add(grid, NULL, self->shuffle, _("Try other points."));
  const VkfSetting *row = vkf_settings_find(&vkf_style_settings, "points-file");
  GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  vkf_pack(buttons, self->file = button_new(self, NULL, on_file), TRUE);
  vkf_pack(buttons, self->no_file = button_new(self, _("Cl_ear"), on_no_file), FALSE);
  gtk_label_set_mnemonic_widget(GTK_LABEL(vkf_form_grid_add(grid, _(row->label), buttons, _(row->help))),
                                self->file);

  vkf_shell_add_group(&self->shell, panel, _("Picture"), "fill outline outline-color");
  vkf_device_row_add(vkf_shell_add_group(&self->shell, panel, _("Computing"), ""), self->call,
                     request_preview, self);
  GtkWidget *hint = vkf_paragraph_new(PANEL_WIDTH);
  gtk_label_set_text(GTK_LABEL(hint), _("Hold a mouse button on the preview to see the original."));
  gimp_label_set_attributes(GTK_LABEL(hint), PANGO_ATTR_STYLE, PANGO_STYLE_ITALIC, -1);
  gtk_box_pack_end(GTK_BOX(panel), hint, FALSE, FALSE, 0);
}

static void reset(void *data) {
  Dialog *self = data;
  vkf_style_free(self->request->style);
  self->request->style = vkf_settings_new(&vkf_style_settings);
  vkf_lowpoly_request_load(self->request, NULL);
  vkf_form_forget_typing(self->shell.form);
  on_changed(self);
}

gboolean vkf_lowpoly_dialog_run(VkfLowpolyRequest *request, VkfCall *call, const VkfSketch *sketch) {
  Dialog self = {.request = request, .call = call, .sketch = sketch, .original = surface_of(sketch)};
  vkf_shell_init(&self.shell, _("Low Poly"), "vkfractal-lowpoly", (VkfSize){1300, 760});
  self.shell.form = vkf_form_new(&vkf_style_settings, (VkfFormListener){on_edited, on_validity, &self});
  self.previewer = vkf_lowpoly_previewer_new(sketch, on_news, &self);
  vkf_pack(self.shell.left, self.canvas = canvas_new(&self), TRUE);
  g_object_set(self.shell.right, "width-request", PANEL_WIDTH, "spacing", 12, NULL);
  add_settings(&self, self.shell.right);
  gtk_widget_show_all(gtk_dialog_get_content_area(GTK_DIALOG(self.shell.window)));
  show_style(&self);

  gboolean ok = vkf_shell_run(&self.shell, reset, &self);
  vkf_lowpoly_previewer_free(self.previewer);
  vkf_form_free(self.shell.form);
  cairo_surface_destroy(self.preview);
  cairo_surface_destroy(self.original);
  return ok;
}
