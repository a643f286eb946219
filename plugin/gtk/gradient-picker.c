#include "gtk/gradient-picker.h"

#include "gtk/shell.h"
#include "image/gradient.h"
#include "stored.h"

enum { NAME, STOPS, SWATCH, COLUMNS };
enum { SWATCH_WIDTH = 96, SWATCH_HEIGHT = 16, CHECK_SIZE = 4 };

static GdkPixbuf *draw_swatch(const char *stops, VkfSize size) {
  g_autoptr(VkfGradient) gradient = vkf_gradient_parse(stops, NULL);
  g_autoptr(GdkPixbuf) line = gdk_pixbuf_new(GDK_COLORSPACE_RGB, TRUE, 8, size.width, 1);
  guchar *bytes = gdk_pixbuf_get_pixels(line);
  for (int x = 0; x < size.width; x++) {
    VkfColor color = vkf_gradient_at(gradient, (x + 0.5) / size.width);
    for (int i = 0; i < 4; i++)
      *bytes++ = (guchar)lround(255 * color.rgba[i]);
  }
  return gdk_pixbuf_composite_color_simple(line, size.width, size.height, GDK_INTERP_NEAREST, 255, CHECK_SIZE,
                                           0x666666, 0x999999);
}

static void add_row(VkfGradientPicker *self, const char *name, const char *stops, GtkTreeIter *row) {
  g_autoptr(GdkPixbuf) swatch =
      draw_swatch(stops, vkf_widget_pixels(GTK_WIDGET(self->combo), (VkfSize){SWATCH_WIDTH, SWATCH_HEIGHT}));
  gtk_list_store_insert_with_values(self->store, row, G_MAXINT, NAME, name, STOPS, stops, SWATCH, swatch, -1);
}

static void on_chosen(VkfGradientPicker *self) {
  GtkTreeIter row;
  if (self->showing || !gtk_combo_box_get_active_iter(self->combo, &row))
    return;
  g_autofree char *name = NULL;
  g_autofree char *stops = NULL;
  gtk_tree_model_get(GTK_TREE_MODEL(self->store), &row, NAME, &name, STOPS, &stops, -1);
  vkf_explorer_set_gradient(self->explorer, name, stops);
}

static void on_gimp_gradient(const char *name, void *data) {
  const VkfGradientPicker *self = data;
  g_autofree char *stops = vkf_gimp_gradient(name, NULL);
  if (stops)
    vkf_explorer_set_gradient(self->explorer, name, stops);
}

void vkf_gradient_picker_init(VkfGradientPicker *self, VkfExplorer *explorer, GtkWidget *grid) {
  GtkListStore *store = gtk_list_store_new(COLUMNS, G_TYPE_STRING, G_TYPE_STRING, GDK_TYPE_PIXBUF);
  *self = (VkfGradientPicker){explorer, GTK_COMBO_BOX(gtk_combo_box_new_with_model(GTK_TREE_MODEL(store))),
                              store};
  g_object_unref(store);
  for (const VkfBuiltinGradient *builtin = vkf_builtin_gradients; builtin->name; builtin++)
    add_row(self, builtin->name, builtin->stops, NULL);
  GtkCellLayout *layout = GTK_CELL_LAYOUT(self->combo);
  GtkCellRenderer *name =
      g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize", PANGO_ELLIPSIZE_END, "xpad", 6, NULL);
  vkf_cell_layout_add_pictures(GTK_WIDGET(layout), SWATCH);
  gtk_cell_layout_pack_start(layout, name, TRUE);
  gtk_cell_layout_add_attribute(layout, name, "text", NAME);
  g_signal_connect_swapped(self->combo, "changed", G_CALLBACK(on_chosen), self);
  vkf_form_grid_add(grid, _(vkf_settings_find(&vkf_scene_settings, "gradient")->label),
                    GTK_WIDGET(self->combo),
                    _("The built-in gradients, and any others that have been used here."));

  GtkWidget *chooser =
      vkf_gradient_chooser_new(_("Fractal Gradient"), (VkfGradientListener){on_gimp_gradient, self});
  GtkWidget *label = vkf_form_grid_add(grid, _("From GI_MP"), chooser, _("Choose any of GIMP's gradients."));
  g_autoptr(GList) buttons = gtk_container_get_children(GTK_CONTAINER(chooser));
  gtk_label_set_mnemonic_widget(GTK_LABEL(label), g_list_last(buttons)->data);
}

void vkf_gradient_picker_update(VkfGradientPicker *self) {
  const VkfScene *scene = vkf_explorer_scene(self->explorer);
  GtkTreeModel *model = GTK_TREE_MODEL(self->store);
  GtkTreeIter row;
  gboolean found = gtk_tree_model_get_iter_first(model, &row);
  for (; found; found = gtk_tree_model_iter_next(model, &row)) {
    g_autofree char *stops = NULL;
    gtk_tree_model_get(model, &row, STOPS, &stops, -1);
    if (g_str_equal(stops, scene->gradient_stops))
      break;
  }
  self->showing = TRUE;
  if (!found)
    add_row(self, scene->gradient, scene->gradient_stops, &row);
  gtk_combo_box_set_active_iter(self->combo, &row);
  self->showing = FALSE;
}
