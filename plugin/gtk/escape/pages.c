/* The notebook of settings. */
#include "groups.h"
#include "gtk/escape/dialog-private.h"

enum { PAGE_WIDTH = 376 };

static gboolean on_scene_edited(const char *key, const char *text, void *data, GError **error) {
  const VkfDialog *self = data;
  /* An automatic memory would jump to the usual one as soon as the range is the user's own. */
  gboolean pins_range =
      (g_str_equal(key, "period") || g_str_equal(key, "color-start")) && !g_str_equal(text, "auto");
  if (pins_range && self->resolved && !vkf_explorer_scene(self->explorer)->memory &&
      self->resolved->memory != VKF_USUAL_MEMORY) {
    g_autofree char *memory = g_strdup_printf("%d", self->resolved->memory);
    vkf_explorer_set(self->explorer, "memory", memory, NULL);
  }
  return vkf_explorer_set(self->explorer, key, text, error);
}

static void on_validity(void *data) {
  vkf_shell_update_status(&((VkfDialog *)data)->shell);
}

static void on_device_changed(void *data) {
  VkfDialog *self = data;
  vkf_dialog_request(self, VKF_SEARCH_NONE);
}

static gboolean on_call_edited(const char *key, const char *text, void *data, GError **error) {
  VkfDialog *self = data;
  if (!vkf_settings_set(&vkf_call_settings, self->call, key, text, error))
    return FALSE;
  vkf_placing_update(self);
  return TRUE;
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
  g_signal_connect_swapped(self->shell.window, "response", G_CALLBACK(gtk_spin_button_update), spin);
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

static void add_key(VkfDialog *self, GtkWidget *grid, const char *key) {
  if (g_str_equal(key, "code"))
    vkf_code_box_init(&self->code, self->explorer, &self->shell, grid);
  else if (vkf_gradient_stops_row(key))
    g_ptr_array_add(self->gradients,
                    vkf_gradient_picker_new(
                        (VkfGradientSetting){key, self->explorer, &self->shell, self->setup->image}, grid));
  else if (g_str_equal(key, "trap-image"))
    vkf_trap_picker_init(&self->picture, self->explorer, &self->shell, grid);
  else
    vkf_form_add(self->shell.form, grid, key);
  if (g_str_equal(key, "trap"))
    self->trap_group = gtk_widget_get_parent(grid);
}

static void add_new_image(VkfDialog *self, GtkWidget *page) {
  GtkWidget *grid = vkf_shell_add_group(&self->shell, page, _("Image"), "");
  add_side(self, grid, _("Wid_th"), &self->setup->size.width);
  add_side(self, grid, _("_Height"), &self->setup->size.height);
  vkf_form_add(self->call_form, grid, "precision");
  gtk_box_reorder_child(GTK_BOX(page), gtk_widget_get_parent(grid), 0);
}

GtkWidget *vkf_pages_new(VkfDialog *self) {
  self->shell.form = vkf_form_new(&vkf_scene_settings, (VkfFormListener){on_scene_edited, on_validity, self});
  self->call_form = vkf_form_new(&vkf_call_settings, (VkfFormListener){on_call_edited, on_validity, self});
  GtkWidget *notebook = gtk_notebook_new();

  GtkWidget *page = NULL, *grid = NULL;
  for (const VkfGroup *group = vkf_groups; group->choice.name; group++) {
    page = group->page ? add_page(notebook, _(group->page)) : page;
    grid = vkf_shell_add_group(&self->shell, page, _(group->choice.label), "");
    g_auto(GStrv) keys = g_strsplit(group->keys, " ", -1);
    for (char **key = keys; *key; key++)
      add_key(self, grid, *key);
  }
  /* The last page also has what belongs to the call. */
  vkf_device_row_add(grid, self->call, on_device_changed, self);
  vkf_placing_add_look(self, page);
  if (self->setup->new_image) {
    add_new_image(self, page);
    gtk_widget_show_all(notebook);
    gtk_notebook_set_current_page(GTK_NOTEBOOK(notebook), -1);
  }
  return notebook;
}

void vkf_pages_update(VkfDialog *self) {
  const VkfScene *scene = vkf_explorer_scene(self->explorer);
  gtk_widget_set_visible(self->trap_group,
                         vkf_setting_shows(vkf_settings_find(&vkf_scene_settings, "trap"), scene));
  vkf_trap_picker_update(&self->picture);
}
