#include "gtk/shared/toolkit.h"

#define COLOR_FORMAT babl_format("R'G'B'A double")

VkfSize vkf_monitor_size(void) {
  GdkRectangle monitor;
  gdk_monitor_get_geometry(gimp_get_monitor_at_pointer(), &monitor);
  return (VkfSize){monitor.width, monitor.height};
}

/* Its widgets take what room it has, but do not make the panel ask for more. */
GtkWidget *vkf_grid_new(void) {
  return g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 4, "hexpand", FALSE, NULL);
}

void vkf_grid_append(GtkWidget *grid, GtkWidget *label, GtkWidget *widget) {
  int top = 0;
  while (gtk_grid_get_child_at(GTK_GRID(grid), 0, top))
    top++;
  gtk_widget_set_hexpand(widget, TRUE);
  gtk_grid_attach(GTK_GRID(grid), widget, label ? 1 : 0, top, label ? 1 : 2, 1);
  if (label)
    gtk_grid_attach(GTK_GRID(grid), label, 0, top, 1, 1);
}

GtkWidget *vkf_paragraph_new(int width) {
  return g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-request", width,
                      "max-width-chars", 1, "xalign", 0.0, "yalign", 0.0, NULL);
}

static void add_style(GtkWidget *widget, const char *css) {
  g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
  gtk_css_provider_load_from_data(style, css, -1, NULL);
  gtk_style_context_add_provider(gtk_widget_get_style_context(widget), GTK_STYLE_PROVIDER(style),
                                 GTK_STYLE_PROVIDER_PRIORITY_USER);
}

void vkf_widget_mark_problem(GtkWidget *widget, gboolean marked) {
  GtkStyleContext *context = gtk_widget_get_style_context(widget);
  if (!gtk_style_context_has_class(context, "checked-text"))
    add_style(widget, ".problem, .problem text { background: " VKF_PROBLEM_COLOR "; color: white; }");
  gtk_style_context_add_class(context, "checked-text");
  (marked ? gtk_style_context_add_class : gtk_style_context_remove_class)(context, "problem");
}

void vkf_text_view_use_monospace(GtkWidget *view) {
  gtk_text_view_set_monospace(GTK_TEXT_VIEW(view), TRUE);
}

void vkf_widget_show_crosshair(GtkWidget *widget, gboolean shown) {
  g_autoptr(GdkCursor) cursor = gdk_cursor_new_for_display(gtk_widget_get_display(widget), GDK_CROSSHAIR);
  gdk_window_set_cursor(gtk_widget_get_window(widget), shown ? cursor : NULL);
}

typedef struct {
  VkfAreaListener listener;
  double spread; /* of the fingers when last told, as a multiple of their first */
} Area;

static gboolean on_draw(const Area *self, cairo_t *cr) {
  self->listener.draw(cr, self->listener.data);
  return TRUE;
}

static gboolean on_scroll(const Area *self, const GdkEventScroll *event) {
  double notches = event->direction == GDK_SCROLL_SMOOTH ? -event->delta_y
                   : event->direction == GDK_SCROLL_UP   ? 1
                   : event->direction == GDK_SCROLL_DOWN ? -1
                                                         : 0;
  if (notches != 0)
    self->listener.scrolled(event->x, event->y, notches, event->state, self->listener.data);
  return TRUE;
}

static void on_pinch_begin(Area *self) {
  self->spread = 1;
}

static void on_pinch(GtkGesture *gesture, double spread, Area *self) {
  double x = 0, y = 0;
  if (spread <= 0 || !gtk_gesture_get_bounding_box_center(gesture, &x, &y))
    return;
  self->listener.pinched(x, y, spread / self->spread, self->listener.data);
  self->spread = spread;
}

GtkWidget *vkf_drawing_area_new(VkfAreaListener listener) {
  GtkWidget *area = gtk_drawing_area_new();
  Area *self = g_memdup2(&(Area){listener, 1}, sizeof(Area));
  g_object_set_data_full(G_OBJECT(area), "area", self, g_free);
  g_signal_connect_swapped(area, "draw", G_CALLBACK(on_draw), self);
  if (listener.scrolled) {
    gtk_widget_add_events(area, GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK);
    g_signal_connect_swapped(area, "scroll-event", G_CALLBACK(on_scroll), self);
  }
  if (listener.pinched) {
    gtk_widget_add_events(area, GDK_TOUCH_MASK | GDK_TOUCHPAD_GESTURE_MASK);
    g_object_set_data_full(G_OBJECT(area), "pinch",
                           g_object_connect(gtk_gesture_zoom_new(area), "swapped-signal::begin",
                                            on_pinch_begin, self, "signal::scale-changed", on_pinch, self,
                                            NULL),
                           g_object_unref);
  }
  return area;
}

typedef struct {
  GtkWidget *widget;
  int column;
} Pictures;

static void show_picture(G_GNUC_UNUSED GtkCellLayout *layout, GtkCellRenderer *cell, GtkTreeModel *model,
                         GtkTreeIter *row, void *data) {
  const Pictures *pictures = data;
  g_autoptr(GdkPixbuf) pixbuf = NULL;
  gtk_tree_model_get(model, row, pictures->column, &pixbuf, -1);
  /* Thousands of rows may share one blank, and each is measured. */
  if (!g_object_get_data(G_OBJECT(pixbuf), "surface"))
    g_object_set_data_full(
        G_OBJECT(pixbuf), "surface",
        gdk_cairo_surface_create_from_pixbuf(pixbuf, gtk_widget_get_scale_factor(pictures->widget), NULL),
        (GDestroyNotify)cairo_surface_destroy);
  g_object_set(cell, "surface", g_object_get_data(G_OBJECT(pixbuf), "surface"), NULL);
}

void vkf_cell_layout_add_pictures(GtkCellLayout *layout, GtkWidget *widget, int column) {
  GtkCellRenderer *cell = gtk_cell_renderer_pixbuf_new();
  gtk_cell_layout_pack_start(layout, cell, FALSE);
  gtk_cell_layout_set_cell_data_func(layout, cell, show_picture,
                                     g_memdup2(&(Pictures){widget, column}, sizeof(Pictures)), g_free);
}

/* They hardly mark the selected one. */
void vkf_icon_view_keep_legible(GtkWidget *view) {
  add_style(view, "iconview:selected { background: alpha(currentColor, 0.3); }");
}

VkfColor vkf_color_button_get(GtkWidget *button) {
  VkfColor color;
  g_autoptr(GObject) shown = G_OBJECT(gimp_color_button_get_color(GIMP_COLOR_BUTTON(button)));
  gegl_color_get_pixel(GEGL_COLOR(shown), COLOR_FORMAT, color.rgba);
  return color;
}

void vkf_color_button_set(GtkWidget *button, VkfColor color) {
  g_autoptr(GObject) shown = G_OBJECT(gegl_color_new(NULL));
  gegl_color_set_pixel(GEGL_COLOR(shown), COLOR_FORMAT, color.rgba);
  gimp_color_button_set_color(GIMP_COLOR_BUTTON(button), GEGL_COLOR(shown));
}
