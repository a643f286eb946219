/* Edits one of the explorer's gradients by its handles, one of which is selected. Knows nothing of GTK.
 *
 * Every stop of a gradient with few is a handle. Of one with many, the ends and the sharpest turns are, and
 * the stops between two handles follow them: they stretch as a handle moves, and take a share of its change
 * of color. */
#pragma once

#include "explore/explorer.h"
#include "image/gradient.h"

#define VKF_MOST_PLAIN_STOPS 24

typedef struct VkfStopEditor VkfStopEditor;

/* `key` is a gradient setting, and is not copied. */
VkfStopEditor *vkf_stop_editor_new(VkfExplorer *explorer, const char *key);
void vkf_stop_editor_free(VkfStopEditor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfStopEditor, vkf_stop_editor_free)

/* Call this first, and after each change of the explorer's recipe, which must have the gradient's stops.
 * Returns whether the gradient is another than at the last call. */
gboolean vkf_stop_editor_follow(VkfStopEditor *self);

const VkfGradient *vkf_stop_editor_gradient(const VkfStopEditor *self);

/* Handles are counted from the left. */
int vkf_stop_editor_count(const VkfStopEditor *self);
VkfGradientStop vkf_stop_editor_handle(const VkfStopEditor *self, int handle);
int vkf_stop_editor_selected(const VkfStopEditor *self);

/* The nearest within `reach`, or -1. */
int vkf_stop_editor_find(const VkfStopEditor *self, double position, double reach);

/* Wraps around. */
void vkf_stop_editor_select(VkfStopEditor *self, int handle);

/* The rest change the recipe, whose gradient is then called Custom. */

/* Selects a new handle, with the color that is there. */
void vkf_stop_editor_add(VkfStopEditor *self, double position);
/* The same halfway to the next handle. */
void vkf_stop_editor_add_next(VkfStopEditor *self);

/* It passes other handles only if all stops are handles. */
void vkf_stop_editor_move(VkfStopEditor *self, double position);
void vkf_stop_editor_set_color(VkfStopEditor *self, VkfColor color);

/* Also deletes the stops that follow the handle. The last handle stays. */
void vkf_stop_editor_delete(VkfStopEditor *self);

/* Deletes the stops that are not handles. */
void vkf_stop_editor_simplify(VkfStopEditor *self);

void vkf_stop_editor_set_blend(VkfStopEditor *self, VkfBlend blend);
