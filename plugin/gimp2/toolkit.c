#include "gtk/shared/toolkit.h"

VkfSize vkf_monitor_size(void) {
  GdkScreen *screen = gdk_screen_get_default();
  GdkRectangle monitor;
  gdk_screen_get_monitor_geometry(screen, gdk_screen_get_primary_monitor(screen), &monitor);
  return (VkfSize){monitor.width, monitor.height};
}

GtkWidget *vkf_grid_new(void) {
  return g_object_new(GTK_TYPE_TABLE, "n-columns", 2, "column-spacing", 6, NULL);
}

void vkf_grid_append(GtkWidget *grid, GtkWidget *label, GtkWidget *widget) {
  guint top = 0;
  gtk_table_get_size(GTK_TABLE(grid), &top, NULL);
  gtk_table_attach(GTK_TABLE(grid), widget, label ? 1 : 0, 2, top, top + 1, GTK_EXPAND | GTK_FILL, GTK_FILL,
                   0, 2);
  if (label)
    gtk_table_attach(GTK_TABLE(grid), label, 0, 1, top, top + 1, GTK_FILL, GTK_FILL, 0, 2);
}

GtkWidget *vkf_paragraph_new(int width) {
  return g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-request", width,
                      "xalign", 0.0, "yalign", 0.0, NULL);
}

void vkf_widget_mark_problem(GtkWidget *widget, gboolean marked) {
  static const GdkColor white = {0, 0xffff, 0xffff, 0xffff};
  GdkColor red;
  gdk_color_parse(VKF_PROBLEM_COLOR, &red);
  gtk_widget_modify_base(widget, GTK_STATE_NORMAL, marked ? &red : NULL);
  gtk_widget_modify_text(widget, GTK_STATE_NORMAL, marked ? &white : NULL);
}

void vkf_text_view_use_monospace(GtkWidget *view) {
  PangoFontDescription *font = pango_font_description_from_string("Monospace");
  gtk_widget_modify_font(view, font);
  pango_font_description_free(font);
}

void vkf_widget_show_crosshair(GtkWidget *widget, gboolean shown) {
  GdkCursor *cursor = gdk_cursor_new(GDK_CROSSHAIR);
  gdk_window_set_cursor(gtk_widget_get_window(widget), shown ? cursor : NULL);
  gdk_cursor_unref(cursor);
}

static gboolean on_expose(GtkWidget *area, G_GNUC_UNUSED GdkEvent *event, const VkfAreaListener *listener) {
  cairo_t *cr = gdk_cairo_create(gtk_widget_get_window(area));
  listener->draw(cr, listener->data);
  cairo_destroy(cr);
  return TRUE;
}

static gboolean on_scroll(const VkfAreaListener *listener, const GdkEventScroll *event) {
  if (!listener->scrolled || (event->direction != GDK_SCROLL_UP && event->direction != GDK_SCROLL_DOWN))
    return FALSE;
  listener->scrolled(event->x, event->y, event->direction == GDK_SCROLL_UP ? 1 : -1, event->state,
                     listener->data);
  return TRUE;
}

GtkWidget *vkf_drawing_area_new(VkfAreaListener listener) {
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "events", GDK_SCROLL_MASK, NULL);
  void *kept = g_memdup2(&listener, sizeof listener);
  g_object_set_data_full(G_OBJECT(area), "listener", kept, g_free);
  return g_object_connect(area, "signal::expose-event", on_expose, kept, "swapped-signal::scroll-event",
                          on_scroll, kept, NULL);
}

void vkf_cell_layout_add_pictures(GtkCellLayout *layout, G_GNUC_UNUSED GtkWidget *widget, int column) {
  GtkCellRenderer *cell = gtk_cell_renderer_pixbuf_new();
  gtk_cell_layout_pack_start(layout, cell, FALSE);
  gtk_cell_layout_add_attribute(layout, cell, "pixbuf", column);
}

/* The dark one would write the selected name in black on gray. */
void vkf_icon_view_keep_legible(GtkWidget *view) {
  gtk_widget_ensure_style(view);
  GdkColor text = gtk_widget_get_style(view)->text[GTK_STATE_NORMAL];
  gtk_widget_modify_text(view, GTK_STATE_SELECTED, &text);
  gtk_widget_modify_text(view, GTK_STATE_ACTIVE, &text);
}

VkfColor vkf_color_button_get(GtkWidget *button) {
  GimpRGB color;
  gimp_color_button_get_color(GIMP_COLOR_BUTTON(button), &color);
  return (VkfColor){{color.r, color.g, color.b, color.a}};
}

void vkf_color_button_set(GtkWidget *button, VkfColor color) {
  gimp_color_button_set_color(GIMP_COLOR_BUTTON(button),
                              &(GimpRGB){color.rgba[0], color.rgba[1], color.rgba[2], color.rgba[3]});
}
