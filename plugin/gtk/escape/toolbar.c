/* The commands above the preview, and their keys. */
#include "escape/abi.h"
#include "escape/deep/search/minibrot.h"
#include "escape/explore/smoothing.h"
#include "gtk/escape/dialog.h"

#include <gdk/gdkkeysyms.h>

static void go_home(VkfDialog *self) {
  vkf_explorer_go_home(self->explorer);
}

static void zoom_in(VkfDialog *self) {
  vkf_explorer_zoom(self->explorer, 0.5, 0.5, 2);
}

static void zoom_out(VkfDialog *self) {
  vkf_explorer_zoom(self->explorer, 0.5, 0.5, 0.5);
}

static void find_minibrot(VkfDialog *self) {
  vkf_dialog_search(self, vkf_search_minibrot);
}

static void unskew(VkfDialog *self) {
  vkf_dialog_search(self, vkf_search_unskewed);
}

static void toggle_alone(VkfDialog *self) {
  gtk_button_clicked(GTK_BUTTON(self->placing.alone));
}

static void toggle_julia(VkfDialog *dialog) {
  VkfEscapeDialog *self = vkf_as_escape_dialog(dialog);
  if (!gtk_widget_get_sensitive(self->julia))
    return;
  if (vkf_explorer_scene(self->common.explorer)->julia) {
    vkf_explorer_leave_julia(self->common.explorer);
    return;
  }
  vkf_canvas_set_picking(&self->canvas, !self->canvas.picking);
  vkf_toolbar_update(self);
  gtk_widget_grab_focus(self->canvas.widget);
  if (self->canvas.picking)
    vkf_shell_say(&self->common.shell,
                  _("Point, or use the arrow keys, to see Julia sets. Click or press Enter to go into one."));
}

static void make_smooth(VkfDialog *self) {
  g_autoptr(VkfScene) scene = vkf_scene_copy(vkf_explorer_scene(self->explorer));
  if (!vkf_scene_is_banded(scene))
    return;
  vkf_scene_make_smooth(scene);
  vkf_dialog_open(self, &scene->recipe);
}

static const struct {
  void (*run)(VkfDialog *self);
  const char *icon, *label, *tooltip;
  guint key; /* while the preview has the focus */
  GdkModifierType modifier;
  size_t slot; /* where the dialog keeps the button, if it does */
} commands[] = {
    {.run = vkf_dialog_undo,
     .icon = GIMP_ICON_GO_PREVIOUS,
     .tooltip = N_("Back (Ctrl+Z or Alt+Left)"),
     .key = GDK_KEY_Left,
     .modifier = GDK_MOD1_MASK,
     .slot = offsetof(VkfEscapeDialog, common.undo)},
    {.run = vkf_dialog_redo,
     .icon = GIMP_ICON_GO_NEXT,
     .tooltip = N_("Forward (Ctrl+Y or Alt+Right)"),
     .key = GDK_KEY_Right,
     .modifier = GDK_MOD1_MASK,
     .slot = offsetof(VkfEscapeDialog, common.redo)},
    {.run = go_home,
     .icon = GIMP_ICON_ZOOM_FIT_BEST,
     .tooltip = N_("Show the whole fractal (Home)"),
     .key = GDK_KEY_Home},
    {.run = zoom_in, .icon = GIMP_ICON_ZOOM_IN, .tooltip = N_("Zoom in (+)")},
    {.run = zoom_out, .icon = GIMP_ICON_ZOOM_OUT, .tooltip = N_("Zoom out (-)")},
    {.run = find_minibrot,
     .label = N_("Mini_brot"),
     .tooltip = N_("Zoom to the nearest small copy of the whole set (M)"),
     .key = GDK_KEY_m,
     .slot = offsetof(VkfEscapeDialog, minibrot)},
    {.run = unskew,
     .label = N_("Uns_kew"),
     .tooltip = N_("Stretch the view so that squeezed shapes are round again (U)"),
     .key = GDK_KEY_u},
    {.run = toggle_julia,
     .tooltip = N_("Pick a Julia set from the preview, or go back from one (J)"),
     .key = GDK_KEY_j,
     .slot = offsetof(VkfEscapeDialog, julia)},
    {.run = make_smooth, .key = GDK_KEY_s},
    {.run = toggle_alone, .key = GDK_KEY_a},
    {.run = vkf_opening_show_gallery,
     .label = N_("_Gallery"),
     .tooltip = N_("Start from a preset (G)"),
     .key = GDK_KEY_g},
    {.run = vkf_animate_run,
     .icon = GIMP_ICON_VIDEO,
     .tooltip = N_("Animate: make a movie that ends at this view (V)"),
     .key = GDK_KEY_v},
    {.run = vkf_opening_choose_file,
     .icon = GIMP_ICON_DOCUMENT_OPEN,
     .tooltip = N_("Open a scene, a PNG that holds one, a palette, or a file of Fractal Explorer, Fractint, "
                   "Kalles Fraktaler or Fraktaler 3 (Ctrl+O). You can also drop one on this window."),
     .key = GDK_KEY_o,
     .modifier = GDK_CONTROL_MASK},
    {.run = vkf_opening_save_file,
     .icon = GIMP_ICON_DOCUMENT_SAVE,
     .tooltip = N_("Save a scene file (Ctrl+S). Scenes in the folder that is offered appear in the gallery."),
     .key = GDK_KEY_s,
     .modifier = GDK_CONTROL_MASK},
    {.run = vkf_opening_copy,
     .icon = GIMP_ICON_EDIT_COPY,
     .tooltip = N_("Copy all settings as text (Ctrl+C)"),
     .key = GDK_KEY_c,
     .modifier = GDK_CONTROL_MASK},
    {.run = vkf_opening_paste,
     .icon = GIMP_ICON_EDIT_PASTE,
     .tooltip = N_("Paste settings, such as re=-0.75 im=0.1 zoom=100 (Ctrl+V)"),
     .key = GDK_KEY_v,
     .modifier = GDK_CONTROL_MASK},
};

static gboolean on_key(VkfEscapeDialog *self, const GdkEventKey *event) {
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    if (commands[i].key && commands[i].key == gdk_keyval_to_lower(event->keyval) &&
        commands[i].modifier == (event->state & (GDK_CONTROL_MASK | GDK_MOD1_MASK))) {
      commands[i].run(&self->common);
      return TRUE;
    }
  return FALSE;
}

/* Escape ends a pick, a drag or the typing of code before it may cancel the dialog. */
static gboolean on_window_key(VkfEscapeDialog *self, const GdkEventKey *event) {
  /* The code box has its own undo. */
  if (!gtk_widget_is_focus(self->code.view) && vkf_dialog_travel_by_key(&self->common, event))
    return TRUE;
  if (event->keyval != GDK_KEY_Escape ||
      !(self->canvas.picking || self->canvas.drag ||
        vkf_is_code_view(gtk_window_get_focus(GTK_WINDOW(self->common.shell.window)))))
    return FALSE;
  gtk_widget_grab_focus(self->canvas.widget);
  vkf_canvas_set_picking(&self->canvas, FALSE);
  vkf_toolbar_update(self);
  return TRUE;
}

enum { PICK_JULIA, CANCEL_JULIA, LEAVE_JULIA };
static const char *const julia_labels[] = {N_("Pick J_ulia"), N_("Cancel J_ulia"), N_("Leave J_ulia")};

/* As wide as its longest text: a toolbar that grew would move the picture from under the pointer. */
static GtkWidget *julia_label_new(GtkWidget *window) {
  int widest = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(julia_labels); i++)
    widest = MAX(widest, vkf_text_size(window, _(julia_labels[i])).width);
  return g_object_new(GTK_TYPE_LABEL, "width-request", widest, NULL);
}

GtkWidget *vkf_toolbar_new(VkfEscapeDialog *self) {
  GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (commands[i].run == toggle_alone) {
      gtk_box_pack_start(GTK_BOX(bar), gtk_label_new(NULL), TRUE, TRUE, 0);
      gtk_box_pack_start(GTK_BOX(bar), vkf_placing_switch_new(&self->common), FALSE, FALSE, 6);
      continue;
    }
    if (!commands[i].tooltip)
      continue;
    /* GTK 3 pads a button's own text so much that the bar would set the window's width. */
    GtkWidget *face = commands[i].icon ? gtk_image_new_from_icon_name(commands[i].icon, GTK_ICON_SIZE_BUTTON)
                      : commands[i].label ? gtk_label_new_with_mnemonic(_(commands[i].label))
                                          : julia_label_new(self->common.shell.window);
    GtkWidget *button =
        vkf_dialog_add_tool(&self->common, bar, face, _(commands[i].tooltip), commands[i].run);
    if (commands[i].slot)
      G_STRUCT_MEMBER(GtkWidget *, self, commands[i].slot) = button;
  }
  g_signal_connect_swapped(self->canvas.widget, "key-press-event", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(self->common.shell.window, "key-press-event", G_CALLBACK(on_window_key), self);
  return bar;
}

GtkWidget *vkf_smooth_button_new(VkfEscapeDialog *self) {
  self->smooth = g_object_new(
      GTK_TYPE_BUTTON, "label", _("Make the bands smooth"), "focus-on-click", FALSE, "tooltip-text",
      _("Blend the bands of this picture, and keep its colors in their places (S)"), NULL);
  g_signal_connect_swapped(self->smooth, "clicked", G_CALLBACK(make_smooth), self);
  return self->smooth;
}

void vkf_toolbar_update(VkfEscapeDialog *self) {
  const VkfScene *scene = vkf_explorer_scene(self->common.explorer);
  gboolean julia = vkf_scene_is_julia(scene);
  if (julia && self->canvas.picking)
    vkf_canvas_set_picking(&self->canvas, FALSE);
  gtk_widget_set_sensitive(self->minibrot, !julia && vkf_has_minibrots(scene));
  gtk_widget_set_visible(self->smooth, vkf_scene_is_banded(scene));
  gtk_widget_set_sensitive(self->julia, !vkf_scene_formula(scene)->lacks_c);
  const char *text = _(julia_labels[scene->julia           ? LEAVE_JULIA
                                    : self->canvas.picking ? CANCEL_JULIA
                                                           : PICK_JULIA]);
  GtkLabel *label = GTK_LABEL(gtk_bin_get_child(GTK_BIN(self->julia)));
  /* Setting it lays the window out again, and this runs for each step of a drag. */
  if (g_strcmp0(text, gtk_label_get_label(label)) != 0)
    gtk_label_set_text_with_mnemonic(label, text);
}
