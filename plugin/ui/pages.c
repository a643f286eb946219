/* The notebook of settings. */
#include "ui/dialog-private.h"

enum { PANEL_WIDTH = 380 };
/* In the list of devices, beside their indexes. */
enum { AS_GIVEN = -2, FASTEST = -1 };

static gboolean on_scene_edited(const char *key, const char *text, void *data, GError **error) {
  return vkf_explorer_set(((VkfDialog *)data)->explorer, key, text, error);
}

static gboolean on_call_edited(const char *key, const char *text, void *data, GError **error) {
  VkfDialog *self = data;
  if (!vkf_settings_set(&vkf_call_settings, self->call, key, text, error))
    return FALSE;
  vkf_form_show(self->call_form, self->call, NULL);
  vkf_explorer_resize(self->explorer, self->call->replace ? self->setup->replaced_size : self->setup->size);
  return TRUE;
}

static void on_device(VkfDialog *self, GimpIntComboBox *combo) {
  int index = 0;
  gimp_int_combo_box_get_active(combo, &index);
  g_autofree char *number = g_strdup_printf("%d", index);
  const char *given = g_object_get_data(G_OBJECT(combo), "given");
  on_call_edited("device", index == AS_GIVEN ? given : index == FASTEST ? "auto" : number, self, NULL);
}

static void add_device(VkfDialog *self, GtkWidget *grid) {
  const char *given = self->call->device ? self->call->device : g_getenv("VKFRACTAL_DEVICE");
  GimpIntComboBox *combo = g_object_new(GIMP_TYPE_INT_COMBO_BOX, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, FASTEST, GIMP_INT_STORE_LABEL, _("The fastest"), -1);
  g_autoptr(GArray) devices = vkf_devices_list(NULL);
  for (guint i = 0; devices && i < devices->len; i++)
    gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, i, GIMP_INT_STORE_LABEL,
                              g_array_index(devices, VkfDeviceInfo, i).name, -1);
  g_autofree char *shown = given && *given ? vkf_excerpt(given) : NULL;
  if (shown)
    gimp_int_combo_box_append(combo, GIMP_INT_STORE_VALUE, AS_GIVEN, GIMP_INT_STORE_LABEL, shown, -1);
  gimp_int_combo_box_set_active(combo, shown ? AS_GIVEN : FASTEST);
  g_object_set_data_full(G_OBJECT(combo), "given", g_strdup(given), g_free);
  g_signal_connect_swapped(combo, "changed", G_CALLBACK(on_device), self);
  vkf_form_grid_add(grid, _(vkf_settings_find(&vkf_call_settings, "device")->label), GTK_WIDGET(combo),
                    _("The Vulkan device that renders the preview and the layer."));
}

static void on_side(VkfDialog *self, GtkSpinButton *spin) {
  *(int *)g_object_get_data(G_OBJECT(spin), "side") = gtk_spin_button_get_value_as_int(spin);
  vkf_explorer_resize(self->explorer, self->setup->size);
}

static void add_side(VkfDialog *self, GtkWidget *grid, const char *label, int *side) {
  GtkWidget *spin = gimp_spin_button_new_with_range(1, VKF_MAX_SIDE, 1);
  gtk_spin_button_set_value(GTK_SPIN_BUTTON(spin), *side);
  g_object_set_data(G_OBJECT(spin), "side", side);
  g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_side), self);
  /* OK by its mnemonic leaves the focus here, with the typed number not yet taken. */
  g_signal_connect_swapped(self->window, "response", G_CALLBACK(gtk_spin_button_update), spin);
  vkf_form_grid_add(grid, label, spin, _("Of the new image, in pixels."));
}

static GtkWidget *add_page(GtkWidget *notebook, const char *title) {
  GtkWidget *page = g_object_new(GTK_TYPE_VBOX, "spacing", 8, "border-width", 10, NULL);
  GtkWidget *window = g_object_new(
      GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vscrollbar-policy",
      GTK_POLICY_AUTOMATIC, "child",
      g_object_new(GTK_TYPE_VIEWPORT, "shadow-type", GTK_SHADOW_NONE, "child", page, NULL), NULL);
  gtk_notebook_append_page(GTK_NOTEBOOK(notebook), window, gtk_label_new(title));
  return page;
}

/* `keys` are separated by spaces. Returns the group's grid. */
static GtkWidget *add_group(VkfDialog *self, GtkWidget *page, const char *title, const char *keys) {
  GtkWidget *frame = gimp_frame_new(title), *grid = vkf_form_grid_new();
  gtk_container_add(GTK_CONTAINER(frame), grid);
  gtk_box_pack_start(GTK_BOX(page), frame, FALSE, FALSE, 0);
  g_auto(GStrv) list = g_strsplit(keys, " ", -1);
  for (char **key = list; *key; key++)
    vkf_form_add(self->scene_form, grid, *key);
  return grid;
}

GtkWidget *vkf_pages_new(VkfDialog *self) {
  self->scene_form =
      vkf_form_new(&vkf_scene_settings, (VkfFormListener){on_scene_edited, vkf_dialog_update_status, self});
  self->call_form =
      vkf_form_new(&vkf_call_settings, (VkfFormListener){on_call_edited, vkf_dialog_update_status, self});
  GtkWidget *notebook = g_object_new(GTK_TYPE_NOTEBOOK, "width-request", PANEL_WIDTH, NULL);

  GtkWidget *page = add_page(notebook, _("Fractal"));
  add_group(self, page, _("Set"), "formula power julia julia-re julia-im phoenix-re phoenix-im");
  add_group(self, page, _("View"), "re im zoom rotation flip stretch stretch-angle aspect");

  page = add_page(notebook, _("Color"));
  vkf_gradient_picker_init(&self->gradients, self->explorer,
                           add_group(self, page, _("Colors"), "coloring stripes trap interior"));
  add_group(self, page, _("Mapping"), "period color-start transfer cycles offset reverse");
  add_group(self, page, _("Light"), "relief light-angle light-height");

  page = add_page(notebook, _("Output"));
  if (self->setup->new_image) {
    GtkWidget *grid = add_group(self, page, _("Image"), "");
    add_side(self, grid, _("Wid_th"), &self->setup->size.width);
    add_side(self, grid, _("_Height"), &self->setup->size.height);
    vkf_form_add(self->call_form, grid, "precision");
  }
  add_device(self, add_group(self, page, _("Quality"), "iterations bailout antialias adaptive dither"));
  if (self->setup->new_image) {
    gtk_widget_show_all(notebook);
    gtk_notebook_set_current_page(GTK_NOTEBOOK(notebook), -1);
  }
  return notebook;
}

GtkWidget *vkf_replace_choice_new(VkfDialog *self) {
  GtkWidget *grid = vkf_form_grid_new();
  vkf_form_add(self->call_form, grid, "replace");
  return grid;
}
