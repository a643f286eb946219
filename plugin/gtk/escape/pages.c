/* The notebook of settings. */
#include "gtk/escape/dialog.h"

enum { PAGE_WIDTH = 376 };

static void on_side(VkfEscapeDialog *self, GtkSpinButton *spin) {
  *(int *)g_object_get_data(G_OBJECT(spin), "side") = gtk_spin_button_get_value_as_int(spin);
  vkf_explorer_resize(self->common.explorer, self->common.setup->size);
}

static void add_side(VkfEscapeDialog *self, GtkWidget *grid, const char *label, int *side) {
  GtkWidget *spin = gimp_spin_button_new_with_range(1, VKF_MAX_SIDE, 1);
  gtk_spin_button_set_value(GTK_SPIN_BUTTON(spin), *side);
  g_object_set_data(G_OBJECT(spin), "side", side);
  g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_side), self);
  /* OK by its mnemonic leaves the focus here, with the typed number not yet taken. */
  g_signal_connect_swapped(self->common.shell.window, "response", G_CALLBACK(gtk_spin_button_update), spin);
  vkf_form_grid_add(grid, label, spin, _("Of the new image, in pixels."));
}

static GtkWidget *add_page(GtkWidget *notebook, const char *title) {
  GtkWidget *page = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  gtk_container_set_border_width(GTK_CONTAINER(page), 10);
  /* A least width. One of the page's own would override what its fields need. */
  gtk_box_pack_end(GTK_BOX(page), g_object_new(GTK_TYPE_LABEL, "width-request", PAGE_WIDTH - 20, NULL), FALSE,
                   FALSE, 0);
  GtkWidget *window = g_object_new(
      GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vscrollbar-policy", GTK_POLICY_ALWAYS,
      "child", g_object_new(GTK_TYPE_VIEWPORT, "shadow-type", GTK_SHADOW_NONE, "child", page, NULL), NULL);
  gtk_notebook_append_page(GTK_NOTEBOOK(notebook), window, gtk_label_new(title));
  return page;
}

static void add_key(VkfEscapeDialog *self, GtkWidget *grid, const char *key) {
  if (g_str_equal(key, "code"))
    vkf_code_box_init(&self->code, self->common.explorer, &self->common.shell, grid);
  else if (vkf_gradient_stops_row(&vkf_escape_kind, key))
    g_ptr_array_add(self->gradients,
                    vkf_gradient_picker_new((VkfGradientSetting){.key = key,
                                                                 .explorer = self->common.explorer,
                                                                 .shell = &self->common.shell,
                                                                 .image = self->common.setup->image},
                                            grid));
  else if (g_str_equal(key, "trap-image"))
    vkf_trap_picker_init(&self->picture, self->common.explorer, &self->common.shell, grid);
  else
    vkf_form_add(self->common.shell.form, grid, key);
  if (g_str_equal(key, "trap"))
    self->trap_group = gtk_widget_get_parent(grid);
}

static void add_new_image(VkfEscapeDialog *self, GtkWidget *page) {
  GtkWidget *grid = vkf_shell_add_group(&self->common.shell, page, _("Image"), "");
  add_side(self, grid, _("Wid_th"), &self->common.setup->size.width);
  add_side(self, grid, _("_Height"), &self->common.setup->size.height);
  vkf_form_add(self->common.call_form, grid, "precision");
  gtk_box_reorder_child(GTK_BOX(page), gtk_widget_get_parent(grid), 0);
}

GtkWidget *vkf_pages_new(VkfEscapeDialog *self) {
  GtkWidget *notebook = gtk_notebook_new();

  GtkWidget *page = NULL, *grid = NULL;
  for (const VkfGroup *group = vkf_escape_kind.groups; group->choice.name; group++) {
    page = group->page ? add_page(notebook, _(group->page)) : page;
    grid = vkf_shell_add_group(&self->common.shell, page, _(group->choice.label), "");
    g_auto(GStrv) keys = g_strsplit(group->keys, " ", -1);
    for (char **key = keys; *key; key++)
      add_key(self, grid, *key);
  }
  /* The last page also has what belongs to the call. */
  vkf_device_row_add(grid, self->common.call, vkf_dialog_preview, self);
  vkf_placing_add_look(&self->common, page);
  if (self->common.setup->new_image) {
    add_new_image(self, page);
    gtk_widget_show_all(notebook);
    gtk_notebook_set_current_page(GTK_NOTEBOOK(notebook), -1);
  }
  return notebook;
}

void vkf_pages_update(VkfEscapeDialog *self) {
  const VkfScene *scene = vkf_explorer_scene(self->common.explorer);
  gtk_widget_set_visible(self->trap_group, vkf_scene_has_trap(scene));
  vkf_trap_picker_update(&self->picture);
}
