/* The ways to move an explorer's scene, and to change its code. */
#pragma once

#include "escape/scene/view.h"
#include "explore/explorer.h"

static inline const VkfScene *vkf_explorer_scene(const VkfExplorer *self) {
  return vkf_as_scene(vkf_explorer_recipe(self));
}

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

/* Searches, and advice: the start and the code of vkf_code_with_better_start. All are for a previewer. */
gboolean vkf_search_minibrot(VkfRecipe *recipe, const VkfWatch *watch, GError **error);
gboolean vkf_search_unskewed(VkfRecipe *recipe, const VkfWatch *watch, GError **error);
GStrv vkf_advise_start(const VkfRecipe *recipe);
