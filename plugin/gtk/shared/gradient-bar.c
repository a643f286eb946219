#include "gtk/shared/gradient-bar.h"

#include "gtk/shared/widgets.h"

#include <gdk/gdkkeysyms.h>

enum {
  MARGIN = 8,
  BAND_HEIGHT = 28,
  HANDLE_RADIUS = 6,
  HANDLE_HEIGHT = 17,
  CHECK_SIZE = 4,
  DRAG_THRESHOLD = 2
};

typedef struct {
  GtkWidget *widget;
  VkfStopEditor *stops;
  VkfExplorer *explorer;
  void (*selected)(void *data);
  void *data;
  gboolean held, moved;
  double press_x, press_position; /* of the pointer, and of the handle under it */
} Bar;

GdkPixbuf *vkf_gradient_swatch(const VkfGradient *gradient, VkfSize pixels) {
  g_autoptr(GdkPixbuf) line = gdk_pixbuf_new(GDK_COLORSPACE_RGB, TRUE, 8, pixels.width, 1);
  guchar *bytes = gdk_pixbuf_get_pixels(line);
  for (int x = 0; x < pixels.width; x++) {
    VkfColor color = vkf_gradient_at(gradient, (x + 0.5) / pixels.width);
    for (int i = 0; i < 4; i++)
      *bytes++ = (guchar)lround(255 * color.rgba[i]);
  }
  return gdk_pixbuf_composite_color_simple(line, pixels.width, pixels.height, GDK_INTERP_NEAREST, 255,
                                           CHECK_SIZE, 0x666666, 0x999999);
}

static int band_width(const Bar *self) {
  GtkAllocation room;
  gtk_widget_get_allocation(self->widget, &room);
  return MAX(room.width - 2 * MARGIN, 1);
}

/* Drawing */

static void draw_band(const Bar *self, cairo_t *cr) {
  VkfSize size = {band_width(self), BAND_HEIGHT}, pixels = vkf_widget_pixels(self->widget, size);
  cairo_rectangle(cr, MARGIN - 0.5, 1.5, size.width + 1, size.height + 1);
  cairo_set_source_rgba(cr, 0, 0, 0, 0.75);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
  g_autoptr(GdkPixbuf) swatch = vkf_gradient_swatch(vkf_stop_editor_gradient(self->stops), pixels);
  cairo_save(cr);
  cairo_translate(cr, MARGIN, 2);
  cairo_scale(cr, (double)size.width / pixels.width, (double)size.height / pixels.height);
  gdk_cairo_set_source_pixbuf(cr, swatch, 0, 0);
  cairo_paint(cr);
  cairo_restore(cr);
}

static void draw_handle(const Bar *self, cairo_t *cr, int handle, gboolean selected) {
  VkfGradientStop stop = vkf_stop_editor_handle(self->stops, handle);
  double x = MARGIN + round(stop.position * (band_width(self) - 1)) + 0.5, tip = BAND_HEIGHT + 0.5;
  double radius = HANDLE_RADIUS - !selected, bottom = tip + HANDLE_HEIGHT - !selected;
  cairo_move_to(cr, x, tip);
  cairo_line_to(cr, x + radius, tip + radius);
  cairo_line_to(cr, x + radius, bottom);
  cairo_line_to(cr, x - radius, bottom);
  cairo_line_to(cr, x - radius, tip + radius);
  cairo_close_path(cr);
  cairo_set_source_rgb(cr, stop.color.rgba[0], stop.color.rgba[1], stop.color.rgba[2]);
  cairo_fill_preserve(cr);
  vkf_stroke_outlined(cr, selected ? 1 : 0.6, selected ? 2 : 1);
  if (selected && gtk_widget_has_focus(self->widget)) {
    cairo_move_to(cr, x, 3);
    cairo_line_to(cr, x, tip);
    vkf_stroke_outlined(cr, 1, 1);
  }
}

static void draw(cairo_t *cr, void *data) {
  const Bar *self = data;
  int selected = vkf_stop_editor_selected(self->stops), count = vkf_stop_editor_count(self->stops);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  draw_band(self, cr);
  for (int handle = 0; handle < count; handle++)
    if (handle != selected)
      draw_handle(self, cr, handle, FALSE);
  draw_handle(self, cr, selected, TRUE);
}

/* The mouse */

static void select_handle(const Bar *self, int handle) {
  vkf_stop_editor_select(self->stops, handle);
  self->selected(self->data);
}

static double selected_position(const Bar *self) {
  return vkf_stop_editor_handle(self->stops, vkf_stop_editor_selected(self->stops)).position;
}

static gboolean on_press(Bar *self, const GdkEventButton *event) {
  gtk_widget_grab_focus(self->widget);
  if (event->type != GDK_BUTTON_PRESS || self->held)
    return TRUE;
  double position = (event->x - MARGIN) / band_width(self);
  int handle = vkf_stop_editor_find(self->stops, position, (double)MARGIN / band_width(self));
  if (handle >= 0)
    select_handle(self, handle);
  if (handle >= 0 && event->button == 3)
    vkf_stop_editor_delete(self->stops);
  if (event->button != 1)
    return TRUE;
  vkf_explorer_begin_step(self->explorer);
  if (handle < 0)
    vkf_stop_editor_add(self->stops, position);
  self->held = TRUE;
  self->moved = FALSE;
  self->press_x = event->x;
  self->press_position = selected_position(self);
  return TRUE;
}

static void drag_to(Bar *self, double x) {
  self->moved |= fabs(x - self->press_x) > DRAG_THRESHOLD;
  if (self->held && self->moved)
    vkf_stop_editor_move(self->stops, self->press_position + (x - self->press_x) / band_width(self));
}

static gboolean on_motion(Bar *self, const GdkEventMotion *event) {
  drag_to(self, event->x);
  /* A widget with a tooltip gets the next motion only on request. */
  gdk_event_request_motions(event);
  return TRUE;
}

static void let_go(Bar *self, gboolean keep) {
  if (self->held)
    vkf_explorer_end_step(self->explorer, keep);
  self->held = FALSE;
}

static gboolean on_release(Bar *self, const GdkEventButton *event) {
  if (event->button != 1)
    return TRUE;
  drag_to(self, event->x);
  let_go(self, TRUE);
  return TRUE;
}

/* No release comes after a broken grab. */
static gboolean on_grab_broken(Bar *self) {
  let_go(self, TRUE);
  return FALSE;
}

/* The keyboard */

static void on_arrow(const Bar *self, int side, GdkModifierType keys) {
  if (keys & GDK_MOD1_MASK)
    vkf_explorer_travel(self->explorer, side);
  else if (keys & GDK_CONTROL_MASK)
    select_handle(self, vkf_stop_editor_selected(self->stops) + side);
  else
    vkf_stop_editor_move(self->stops,
                         selected_position(self) + side * (keys & GDK_SHIFT_MASK ? 0.001 : 0.01));
}

static gboolean on_key(Bar *self, const GdkEventKey *event) {
  guint key = gdk_keyval_to_lower(event->keyval);
  if (self->held) {
    if (key == GDK_KEY_Escape)
      let_go(self, FALSE);
  } else if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
    on_arrow(self, key == GDK_KEY_Left ? -1 : 1, event->state);
  } else if (key == GDK_KEY_Insert || key == GDK_KEY_plus || key == GDK_KEY_KP_Add) {
    vkf_stop_editor_add_next(self->stops);
  } else if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace || key == GDK_KEY_minus ||
             key == GDK_KEY_KP_Subtract) {
    vkf_stop_editor_delete(self->stops);
  } else if (vkf_travel_of_key(event)) {
    vkf_explorer_travel(self->explorer, vkf_travel_of_key(event));
  } else {
    return FALSE;
  }
  return TRUE;
}

GtkWidget *vkf_gradient_bar_new(VkfStopEditor *stops, VkfExplorer *explorer, void (*selected)(void *data),
                                void *data) {
  Bar *self = g_new(Bar, 1);
  *self = (Bar){.widget = vkf_drawing_area_new((VkfAreaListener){draw, .data = self}),
                .stops = stops,
                .explorer = explorer,
                .selected = selected,
                .data = data};
  g_object_set_data_full(G_OBJECT(self->widget), "bar", self, g_free);
  gtk_widget_add_events(self->widget,
                        GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK | GDK_BUTTON1_MOTION_MASK);
  g_object_set(
      self->widget, "height-request", BAND_HEIGHT + HANDLE_HEIGHT + 3, "can-focus", TRUE, "tooltip-text",
      _("Drag a stop, click elsewhere to add one, right-click to delete one.\nKeys: the arrows move it, "
        "Ctrl+arrows go to another, Insert adds, Delete deletes."),
      NULL);
  return g_object_connect(self->widget, "swapped-signal::button-press-event", on_press, self,
                          "swapped-signal::motion-notify-event", on_motion, self,
                          "swapped-signal::button-release-event", on_release, self,
                          "swapped-signal::grab-broken-event", on_grab_broken, self,
                          "swapped-signal::key-press-event", on_key, self, NULL);
}
