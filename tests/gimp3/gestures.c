/* A GTK 3 module that plays a touchpad, which Xvfb lacks. Over the focused widget, F7 scrolls up by half a
 * notch, and F8 spreads two fingers to three times their distance. */
#include <gmodule.h>
#include <gtk/gtk.h>

static GdkEvent *event_new(GdkEventType type, GtkWidget *widget) {
  GdkEvent *event = gdk_event_new(type);
  event->any.window = g_object_ref(gtk_widget_get_window(widget));
  gdk_event_set_device(event,
                       gdk_seat_get_pointer(gdk_display_get_default_seat(gtk_widget_get_display(widget))));
  return event;
}

static void scroll(GtkWidget *widget, double x, double y) {
  g_autoptr(GdkEvent) event = event_new(GDK_SCROLL, widget);
  event->scroll.direction = GDK_SCROLL_SMOOTH;
  event->scroll.delta_y = -0.5;
  event->scroll.x = x;
  event->scroll.y = y;
  gtk_main_do_event(event);
}

static void pinch(GtkWidget *widget, double x, double y, GdkTouchpadGesturePhase phase, double scale) {
  g_autoptr(GdkEvent) event = event_new(GDK_TOUCHPAD_PINCH, widget);
  event->touchpad_pinch.phase = (gint8)phase;
  event->touchpad_pinch.n_fingers = 2;
  event->touchpad_pinch.scale = scale;
  event->touchpad_pinch.x = x;
  event->touchpad_pinch.y = y;
  gtk_main_do_event(event);
}

static void on_event(GdkEvent *event, G_GNUC_UNUSED void *data) {
  guint key = event->type == GDK_KEY_PRESS ? event->key.keyval : 0;
  if (key != GDK_KEY_F7 && key != GDK_KEY_F8) {
    gtk_main_do_event(event);
    return;
  }
  GtkWidget *widget = gtk_window_get_focus(GTK_WINDOW(gtk_get_event_widget(event)));
  double x = gtk_widget_get_allocated_width(widget) / 2.0, y = gtk_widget_get_allocated_height(widget) / 2.0;
  if (key == GDK_KEY_F7) {
    scroll(widget, x, y);
    return;
  }
  pinch(widget, x, y, GDK_TOUCHPAD_GESTURE_PHASE_BEGIN, 1);
  pinch(widget, x, y, GDK_TOUCHPAD_GESTURE_PHASE_UPDATE, 1.5);
  pinch(widget, x, y, GDK_TOUCHPAD_GESTURE_PHASE_UPDATE, 3);
  pinch(widget, x, y, GDK_TOUCHPAD_GESTURE_PHASE_END, 3);
}

static gboolean take_events(G_GNUC_UNUSED void *data) {
  gdk_event_handler_set(on_event, NULL, NULL);
  return G_SOURCE_REMOVE;
}

G_MODULE_EXPORT void gtk_module_init(void);

/* GTK sets its own handler after this. */
void gtk_module_init(void) {
  g_idle_add(take_events, NULL);
}
