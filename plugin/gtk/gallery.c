#include "gtk/gallery.h"

#include "explore/presets.h"
#include "explore/previewer.h"
#include "gtk/shell.h"
#include "stored.h"

#define THUMBNAIL_SIZE ((VkfSize){176, 110})

enum { NAME, TOOLTIP, THUMBNAIL, COLUMNS };

typedef struct {
  GPtrArray *presets;
  GtkListStore *store;
  VkfPreviewer *previewer;
  const char *device;
  VkfSize pixels; /* of a thumbnail */
  guint rendering;
} Gallery;

char *vkf_gallery_folder(void) {
  return g_build_filename(gimp_directory(), "vkfractal", NULL);
}

static const VkfScene *scene_at(const Gallery *self, guint index) {
  return ((const VkfPreset *)self->presets->pdata[index])->scene;
}

static void render_from(Gallery *self, guint index) {
  while (index < self->presets->len && !scene_at(self, index))
    index++;
  self->rendering = index;
  if (index < self->presets->len)
    vkf_previewer_request(self->previewer,
                          &(VkfPreviewRequest){scene_at(self, index), THUMBNAIL_SIZE, self->pixels,
                                               self->device, .one_pass = TRUE});
}

static GdkPixbuf *blank_thumbnail(const Gallery *self) {
  GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, TRUE, 8, self->pixels.width, self->pixels.height);
  gdk_pixbuf_fill(pixbuf, 0x80808040);
  return pixbuf;
}

static void on_preview(VkfPreviewEvent *event, void *data) {
  Gallery *self = data;
  if (event->kind == VKF_PREVIEW_PROGRESS)
    return;
  GtkTreeIter row;
  if (event->frame &&
      gtk_tree_model_iter_nth_child(GTK_TREE_MODEL(self->store), &row, NULL, (int)self->rendering)) {
    g_autoptr(GdkPixbuf) thumbnail = blank_thumbnail(self);
    babl_process(babl_fish("cairo-ARGB32", "R'G'B'A u8"), cairo_image_surface_get_data(event->frame->surface),
                 gdk_pixbuf_get_pixels(thumbnail), (long)self->pixels.width * self->pixels.height);
    gtk_list_store_set(self->store, &row, THUMBNAIL, thumbnail, -1);
  }
  render_from(self, self->rendering + 1);
}

static void fill_store(Gallery *self) {
  g_autoptr(GdkPixbuf) blank = blank_thumbnail(self);
  for (guint i = 0; i < self->presets->len; i++) {
    const VkfPreset *preset = self->presets->pdata[i];
    const VkfScene *scene = preset->scene;
    g_autofree char *tooltip =
        scene ? g_markup_printf_escaped(_("%s, zoom %.20s"), _(vkf_scene_formula(scene)->choice.label),
                                        scene->zoom ? scene->zoom : "auto")
              : g_markup_escape_text(preset->problem, -1);
    gtk_list_store_insert_with_values(self->store, NULL, G_MAXINT, NAME, preset->name, TOOLTIP, tooltip,
                                      THUMBNAIL, blank, -1);
  }
}

static void on_activated(GtkDialog *dialog) {
  gtk_dialog_response(dialog, GTK_RESPONSE_OK);
}

static char *chosen_settings(const Gallery *self, GtkIconView *view) {
  GList *selected = gtk_icon_view_get_selected_items(view);
  const VkfPreset *preset =
      selected ? self->presets->pdata[gtk_tree_path_get_indices(selected->data)[0]] : NULL;
  g_list_free_full(selected, (GDestroyNotify)gtk_tree_path_free);
  return preset ? g_strdup(preset->settings) : NULL;
}

char *vkf_gallery_run(GtkWidget *parent, VkfSharedDevices *devices, const char *device) {
  g_autofree char *folder = vkf_gallery_folder();
  g_autofree char *shipped = g_build_filename(gimp_data_directory(), "fractalexplorer", NULL);
  g_autofree char *saved = g_build_filename(gimp_directory(), "fractalexplorer", NULL);
  g_autoptr(GPtrArray) presets =
      vkf_presets_load((const char *[]){shipped, saved, folder, NULL}, vkf_gimp_gradient);
  Gallery self = {presets, gtk_list_store_new(COLUMNS, G_TYPE_STRING, G_TYPE_STRING, GDK_TYPE_PIXBUF),
                  .device = device, .pixels = vkf_widget_pixels(parent, THUMBNAIL_SIZE)};
  fill_store(&self);
  self.previewer = vkf_previewer_new(devices, on_preview, &self);
  render_from(&self, 0);

  GtkWidget *dialog =
      gimp_dialog_new(_("Fractal Gallery"), "vkfractal-gallery", parent, GTK_DIALOG_MODAL, NULL, NULL,
                      _("_Cancel"), GTK_RESPONSE_CANCEL, _("_Open"), GTK_RESPONSE_OK, NULL);
  gtk_window_set_default_size(GTK_WINDOW(dialog), 1010, 660);
  GtkWidget *view = g_object_new(GTK_TYPE_ICON_VIEW, "model", self.store, "tooltip-column", TOOLTIP,
                                 "item-padding", 3, "row-spacing", 2, NULL);
  vkf_cell_layout_add_pictures(GTK_CELL_LAYOUT(view), view, THUMBNAIL);
  /* GTK 2 would add this to the centering of the lines. */
  double xalign = GTK_MAJOR_VERSION > 2 ? 0.5 : 0;
  GtkCellRenderer *name = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", xalign, "alignment",
                                       PANGO_ALIGN_CENTER, "width", THUMBNAIL_SIZE.width, "wrap-width",
                                       THUMBNAIL_SIZE.width, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  gtk_cell_layout_pack_start(GTK_CELL_LAYOUT(view), name, FALSE);
  gtk_cell_layout_add_attribute(GTK_CELL_LAYOUT(view), name, "text", NAME);
  g_signal_connect_swapped(view, "item-activated", G_CALLBACK(on_activated), dialog);
  GtkWidget *window = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "shadow-type", GTK_SHADOW_IN,
                                   "hscrollbar-policy", GTK_POLICY_AUTOMATIC, "vscrollbar-policy",
                                   GTK_POLICY_AUTOMATIC, "border-width", 12, "child", view, NULL);
  gtk_box_pack_start(GTK_BOX(gtk_dialog_get_content_area(GTK_DIALOG(dialog))), window, TRUE, TRUE, 0);
  gtk_widget_show_all(window);
  vkf_icon_view_keep_legible(view);
  GtkTreePath *first = gtk_tree_path_new_first();
  gtk_icon_view_set_cursor(GTK_ICON_VIEW(view), first, NULL, FALSE);
  gtk_icon_view_select_path(GTK_ICON_VIEW(view), first);
  gtk_tree_path_free(first);
  gtk_widget_grab_focus(view);

  gboolean accepted = gimp_dialog_run(GIMP_DIALOG(dialog)) == GTK_RESPONSE_OK;
  char *settings = accepted ? chosen_settings(&self, GTK_ICON_VIEW(view)) : NULL;
  gtk_widget_destroy(dialog);
  vkf_previewer_free(self.previewer);
  g_object_unref(self.store);
  return settings;
}
