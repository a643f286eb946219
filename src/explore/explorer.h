/* The scene that the dialog edits, the ways to move it, and its history. Knows nothing of GTK. */
#pragma once

#include "escape/scene/view.h"

typedef struct VkfExplorer VkfExplorer;

/* `changed` is called after every change of the scene or size. */
VkfExplorer *vkf_explorer_new(const VkfScene *scene, VkfSize size, void (*changed)(void *data), void *data);
void vkf_explorer_free(VkfExplorer *self);

/* Its view is never automatic. Valid until the next change. */
const VkfScene *vkf_explorer_scene(const VkfExplorer *self);

/* Of the final picture. */
VkfSize vkf_explorer_size(const VkfExplorer *self);
void vkf_explorer_resize(VkfExplorer *self, VkfSize size);

/* Makes the picture, in all of the history, that window of the present one. */
void vkf_explorer_reframe(VkfExplorer *self, VkfWindow window, VkfSize size);

/* Goes to a whole new scene, exactly as it is. */
void vkf_explorer_open(VkfExplorer *self, const VkfScene *scene);

/* Changing the formula, power or kind of set also goes to its home view. */
gboolean vkf_explorer_set(VkfExplorer *self, const char *key, const char *text, GError **error);

/* `key` is a gradient setting. Changes with one `gesture` that follow each other quickly are one step of the
 * history; NULL makes a step of its own. */
void vkf_explorer_set_gradient(VkfExplorer *self, const char *key, const char *name, const char *stops,
                               const char *gesture);

/* All changes between these two are one step, however long they take. Unless it is kept, it is taken back. */
void vkf_explorer_begin_step(VkfExplorer *self);
void vkf_explorer_end_step(VkfExplorer *self, gboolean keep);

/* Both keep the view. Typing is one step of the history until it rests for some seconds. */
void vkf_explorer_edit_as_code(VkfExplorer *self);
gboolean vkf_explorer_type_code(VkfExplorer *self, const char *code, GError **error);

/* Positions are shares of the picture's width and height, from its top left corner.
 * Moves of one kind that follow each other quickly are one step of the history. */
void vkf_explorer_pan(VkfExplorer *self, double dx, double dy);
void vkf_explorer_zoom(VkfExplorer *self, double x, double y, double factor);
void vkf_explorer_zoom_to_box(VkfExplorer *self, double x0, double y0, double x1, double y1);
/* Turns the picture counterclockwise on the screen. */
void vkf_explorer_turn(VkfExplorer *self, double degrees);
void vkf_explorer_go_home(VkfExplorer *self);

/* The whole Julia set of the point at this position. */
VkfScene *vkf_explorer_julia_at(const VkfExplorer *self, double x, double y);
/* From a Julia set back to the view that it was picked in, or else to its c in the home view. */
void vkf_explorer_leave_julia(VkfExplorer *self);

/* `places` is -1 for back and 1 for forward. */
gboolean vkf_explorer_can_travel(const VkfExplorer *self, int places);
void vkf_explorer_travel(VkfExplorer *self, int places);
