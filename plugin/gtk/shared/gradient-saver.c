/* Saving a gradient among GIMP's own. */
#include "gtk/shared/gradient-setting.h"
#include "io/ggr-writer.h"

/* In characters, so that the file's name fits in 255 bytes. */
enum { LONGEST_NAME = 60 };

typedef struct {
  GtkWidget *dialog, *entry, *note;
  char **taken;
} Question;

/* The prefix tells our files, which may be replaced, from the user's others. */
static char *path_for(const char *name) {
  g_autofree char *escaped = g_uri_escape_string(name, " ", TRUE);
  g_autofree char *file = g_strconcat("vkfractal-", escaped, ".ggr", NULL);
  return g_build_filename(gimp_directory(), "gradients", file, NULL);
}

static char *typed_name(const Question *self) {
  return g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(self->entry))));
}

static void on_typed(const Question *self) {
  g_autofree char *name = typed_name(self);
  g_autofree char *path = path_for(name);
  gboolean replaces = g_file_test(path, G_FILE_TEST_EXISTS);
  gboolean taken =
      !replaces && (g_strv_contains((const char *const *)self->taken, name) || vkf_builtin_gradient(name));
  gtk_label_set_text(GTK_LABEL(self->note), replaces
                                                ? _("This replaces the one that you saved under that name.")
                                            : taken ? _("Another gradient has that name.")
                                                    : _("It will be among GIMP's gradients."));
  gtk_dialog_set_response_sensitive(GTK_DIALOG(self->dialog), GTK_RESPONSE_OK, *name && !taken);
}

/* NULL if the user cancels. */
static char *ask_name(GtkWidget *parent) {
  g_auto(GStrv) taken = vkf_host_gradient_names();
  Question self = {
      .dialog = vkf_question_new(parent, _("Save Gradient"), "vkfractal-save-gradient", _("_Save")),
      .entry = g_object_new(GTK_TYPE_ENTRY, "max-length", LONGEST_NAME, "activates-default", TRUE, NULL),
      .note = vkf_paragraph_new(380),
      .taken = taken};
  GtkWidget *grid = vkf_grid_new();
  vkf_form_grid_add(grid, _("_Name"), self.entry, NULL);
  vkf_form_grid_add(grid, NULL, self.note, NULL);
  vkf_window_fill(self.dialog, grid);
  g_signal_connect_swapped(self.entry, "changed", G_CALLBACK(on_typed), &self);
  on_typed(&self);
  char *name = gimp_dialog_run(GIMP_DIALOG(self.dialog)) == GTK_RESPONSE_OK ? typed_name(&self) : NULL;
  gtk_widget_destroy(self.dialog);
  return name;
}

static gboolean save(const char *name, const char *stops, GError **error) {
  g_autoptr(VkfGradient) gradient = vkf_gradient_parse(stops, NULL);
  g_autofree char *path = path_for(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0777);
  if (!vkf_gradient_save_ggr(gradient, name, path, error))
    return FALSE;
  gimp_gradients_refresh();
  g_auto(GStrv) names = vkf_host_gradient_names();
  g_autofree char *shown = g_filename_display_name(path);
  return g_strv_contains((const char *const *)names, name) ||
         vkf_fail(error, VKF_ERROR_FAILED,
                  _("%s was written, but GIMP does not list it. Add its folder under Preferences > Folders > "
                    "Gradients."),
                  shown);
}

void vkf_gradient_save_in_gimp(const VkfGradientSetting *setting) {
  g_autofree char *name = ask_name(setting->shell->window);
  const char *stops = vkf_recipe_gradient_stops(vkf_explorer_recipe(setting->explorer), setting->key);
  g_autoptr(GError) error = NULL;
  if (name && save(name, stops, &error))
    vkf_explorer_set_gradient(setting->explorer, setting->key, name, stops, NULL);
  if (error)
    vkf_shell_tell(setting->shell, GTK_MESSAGE_ERROR, error->message);
}
