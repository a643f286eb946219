/* A scene's formula, as text and as a program. */
#pragma once

#include "escape/scene/scene.h"

/* The text of its formula. */
char *vkf_scene_code(const VkfScene *self);

/* Its formula and any color code, compiled, with the scene's values for its inputs. */
VkfProgram *vkf_scene_program(const VkfScene *self);

/* Gives that program the scene's present iterations. */
void vkf_scene_bind_limit(const VkfScene *self, VkfProgram *program);

/* Whether the power kernels can draw it: see VkfRule. */
VkfRule vkf_scene_rule(const VkfScene *self);

/* Makes a named formula the scene's own code, with the same counts. */
void vkf_scene_edit_as_code(VkfScene *self);
