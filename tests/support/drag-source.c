/* A window called "Drag", from which the URIs of its arguments can be dragged, as from a file manager.
 * It ends with the drag. */
#include <gtk/gtk.h>

static void give(char **uris, G_GNUC_UNUSED GdkDragContext *context, GtkSelectionData *data) {
  gtk_selection_data_set_uris(data, uris);
}

int main(int argc, char **argv) {
  gtk_init(&argc, &argv);
  GtkWidget *area = gtk_event_box_new();
  gtk_drag_source_set(area, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(area);
  g_signal_connect_swapped(area, "drag-data-get", G_CALLBACK(give), argv + 1);
  g_signal_connect(area, "drag-end", G_CALLBACK(gtk_main_quit), NULL);
  gtk_widget_show_all(g_object_new(GTK_TYPE_WINDOW, "title", "Drag", "child", area, NULL));
  gtk_main();
  return 0;
}
