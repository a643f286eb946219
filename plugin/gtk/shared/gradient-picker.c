#include "gtk/shared/gradient-picker.h"

#include "gtk/shared/gradient-bar.h"
#include "gtk/shared/gradient-editor.h"

enum { NAME, LABEL, STOPS, SWATCH, COLUMNS };

#define SWATCH_SIZE ((VkfSize){56, 16})

struct VkfGradientPicker {
  VkfGradientSetting setting;
  GtkWidget *label, *box, *edit;
  GtkComboBox *combo;
  GtkListStore *store; /* one row a name */
  VkfGradientEditor editor;
  gboolean showing;
};

static void fill_row(const VkfGradientPicker *self, GtkTreeIter *row, const char *name, const char *stops) {
  g_autoptr(VkfGradient) gradient = vkf_gradient_parse(stops, NULL);
  g_autoptr(GdkPixbuf) swatch =
      vkf_gradient_swatch(gradient, vkf_widget_pixels(GTK_WIDGET(self->combo), SWATCH_SIZE));
  gtk_list_store_set(self->store, row, NAME, name, LABEL,
                     g_str_equal(name, VKF_CUSTOM_GRADIENT) ? _(name) : name, STOPS, stops, SWATCH, swatch,
                     -1);
}

static gboolean row_has(const VkfGradientPicker *self, GtkTreeIter *row, int column, const char *wanted) {
  g_autofree char *text = NULL;
  gtk_tree_model_get(GTK_TREE_MODEL(self->store), row, column, &text, -1);
  return g_strcmp0(text, wanted) == 0;
}

static GtkTreeIter row_for(const VkfGradientPicker *self, const char *name, const char *stops) {
  GtkTreeIter row;
  gboolean found = gtk_tree_model_get_iter_first(GTK_TREE_MODEL(self->store), &row);
  while (found && !row_has(self, &row, NAME, name))
    found = gtk_tree_model_iter_next(GTK_TREE_MODEL(self->store), &row);
  if (!found)
    gtk_list_store_insert_with_values(self->store, &row, G_MAXINT, NAME, name, -1);
  if (!row_has(self, &row, STOPS, stops))
    fill_row(self, &row, name, stops);
  return row;
}

static void on_chosen(VkfGradientPicker *self) {
  GtkTreeIter row;
  if (self->showing || !gtk_combo_box_get_active_iter(self->combo, &row))
    return;
  g_autofree char *name = NULL;
  g_autofree char *stops = NULL;
  gtk_tree_model_get(GTK_TREE_MODEL(self->store), &row, NAME, &name, STOPS, &stops, -1);
  vkf_explorer_set_gradient(self->setting.explorer, self->setting.key, name, stops, self->setting.key);
}

static void on_unfolded(VkfGradientPicker *self) {
  vkf_gradient_picker_update(self);
  if (gtk_widget_get_visible(self->editor.widget))
    gtk_widget_grab_focus(self->editor.bar);
}

static void add_menu(VkfGradientPicker *self) {
  self->store = gtk_list_store_new(COLUMNS, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING, GDK_TYPE_PIXBUF);
  self->combo = GTK_COMBO_BOX(gtk_combo_box_new_with_model(GTK_TREE_MODEL(self->store)));
  g_object_unref(self->store);
  for (const VkfBuiltinGradient *builtin = vkf_builtin_gradients; builtin->name; builtin++)
    row_for(self, builtin->name, builtin->stops);
  GtkCellLayout *layout = GTK_CELL_LAYOUT(self->combo);
  GtkCellRenderer *name =
      g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ellipsize", PANGO_ELLIPSIZE_END, "xpad", 6, NULL);
  vkf_cell_layout_add_pictures(layout, GTK_WIDGET(self->combo), SWATCH);
  gtk_cell_layout_pack_start(layout, name, TRUE);
  gtk_cell_layout_add_attribute(layout, name, "text", LABEL);
  g_signal_connect_swapped(self->combo, "changed", G_CALLBACK(on_chosen), self);
  vkf_pack(self->box, GTK_WIDGET(self->combo), TRUE);
}

VkfGradientPicker *vkf_gradient_picker_new(VkfGradientSetting setting, GtkWidget *grid) {
  const VkfSetting *row = vkf_settings_find(vkf_gradient_setting_kind(&setting)->settings, setting.key);
  VkfGradientPicker *self = g_new(VkfGradientPicker, 1);
  setting.key = row->key;
  *self = (VkfGradientPicker){setting, .box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2)};
  add_menu(self);
  vkf_icon_button_add(self->box, GTK_TYPE_BUTTON, GIMP_ICON_GRADIENT, _("Choose one of GIMP's gradients"),
                      G_CALLBACK(vkf_gradient_choose_from_gimp), &self->setting);
  self->edit = vkf_icon_button_add(self->box, GTK_TYPE_TOGGLE_BUTTON, GIMP_ICON_EDIT,
                                   _("Edit the gradient, or make your own"), G_CALLBACK(on_unfolded), self);
  self->label = vkf_form_grid_add(grid, _(row->label), self->box,
                                  _("The built-in gradients, and any others that have been used here."));
  gtk_label_set_mnemonic_widget(GTK_LABEL(self->label), GTK_WIDGET(self->combo));
  vkf_gradient_editor_init(&self->editor, &self->setting);
  vkf_form_grid_add(grid, NULL, self->editor.widget, NULL);
  gtk_widget_set_no_show_all(self->label, TRUE);
  gtk_widget_set_no_show_all(self->box, TRUE);
  gtk_widget_set_no_show_all(self->editor.widget, TRUE);
  return self;
}

void vkf_gradient_picker_free(VkfGradientPicker *self) {
  vkf_gradient_editor_clear(&self->editor);
  g_free(self);
}

void vkf_gradient_picker_update(VkfGradientPicker *self) {
  const VkfRecipe *recipe = vkf_explorer_recipe(self->setting.explorer);
  const VkfSetting *setting = vkf_settings_find(recipe->kind->settings, self->setting.key);
  const char *name = vkf_recipe_gradient_name(recipe, setting->key),
             *stops = vkf_recipe_gradient_stops(recipe, setting->key);
  gboolean shown = name && stops && vkf_setting_shows(setting, recipe);
  gboolean unfolded = shown && gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->edit));
  gtk_widget_set_visible(self->label, shown);
  gtk_widget_set_visible(self->box, shown);
  gtk_widget_set_visible(self->editor.widget, unfolded);
  if (!shown)
    return;
  vkf_gradient_editor_update(&self->editor);
  /* Other stops under a built-in name were written by hand. */
  const VkfBuiltinGradient *builtin = vkf_builtin_gradient(name);
  if (builtin)
    name = g_str_equal(builtin->stops, stops) ? builtin->name : VKF_CUSTOM_GRADIENT;
  self->showing = TRUE;
  GtkTreeIter row = row_for(self, name, stops);
  gtk_combo_box_set_active_iter(self->combo, &row);
  self->showing = FALSE;
}
