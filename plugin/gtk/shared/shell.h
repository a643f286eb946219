/* The dialog's window, with a preview and a status line on the left and settings on the right. */
#pragma once

#include "base/watch.h"
#include "call.h"
#include "gtk/shared/form.h"
#include "kind/load.h"

typedef struct {
  GtkWidget *window, *status, *progress;
  GtkWidget *left, *right; /* boxes to fill; the status line is at the bottom of the left one */
  VkfForm *form;           /* the owner's; OK is off while it has a bad field */
  const char *problem;     /* static; as a bad field's, but of a widget outside the form */
  gboolean refused;        /* the settings cannot be rendered, so OK would only lose them */
  char *message;           /* for the status line, when no field is bad */
  const char *manual_page;
  void (*offered)(void *data);
} VkfShell;

void vkf_shell_init(VkfShell *self, const char *title, const char *role, const char *manual_page,
                    VkfSize largest);

/* One more button beside Help, which calls `offered` with the data of vkf_shell_run. */
void vkf_shell_offer(VkfShell *self, const char *label, const char *tooltip, void (*offered)(void *data));

/* A quiet line under what the left box has so far. */
void vkf_shell_add_hint(const VkfShell *self, const char *text);

/* Another, hidden at first: what Replace does to a layer that may have been painted on. */
GtkWidget *vkf_shell_add_paint_warning(const VkfShell *self);

/* Shows the window until OK or Cancel, and then destroys it. */
gboolean vkf_shell_run(VkfShell *self, void (*reset)(void *data), void *data);

void vkf_shell_say(VkfShell *self, const char *message);
void vkf_shell_update_status(VkfShell *self);

/* Also names the phase, unless that is the painting of pixels. */
void vkf_shell_show_progress(VkfShell *self, const VkfPhase *phase, double fraction);

/* An error or a warning, in a window of its own. */
void vkf_shell_tell(const VkfShell *self, GtkMessageType type, const char *text);

/* A file to open, or with `new_name` one to save. NULL if the user cancels. */
char *vkf_shell_choose_file(const VkfShell *self, const char *title, const char *folder,
                            const char *new_name);

/* A file to open, where at first only those show that the kind can load. It starts at `last`, unless that is
 * NULL. */
char *vkf_shell_open_file(const VkfShell *self, const char *title, const char *folder, const char *last,
                          const VkfKind *kind);

void vkf_pack(GtkWidget *box, GtkWidget *child, gboolean expand);

/* Adds a titled group with the rows of `keys`, which are separated by spaces. Returns its grid. */
GtkWidget *vkf_shell_add_group(const VkfShell *self, GtkWidget *box, const char *title, const char *keys);

/* Adds a row that sets the call's device, and then calls `changed`. */
void vkf_device_row_add(GtkWidget *grid, VkfCall *call, void (*changed)(void *data), void *data);

/* The middle of the widget, as large as it can be in this shape. */
VkfRect vkf_widget_fit(GtkWidget *widget, VkfSize shape);

/* That area's size in pixels of the screen. */
VkfSize vkf_widget_fit_pixels(GtkWidget *widget, VkfSize shape);

/* `size` in the widget's units, as pixels of the screen. */
VkfSize vkf_widget_pixels(GtkWidget *widget, VkfSize size);

/* Makes the context's source the checkerboard that stands for transparency. */
void vkf_set_source_checks(cairo_t *cr);
