/* Interprets a program in doubles with their own exponent: for derivatives and estimates. */
#pragma once

#include "formula/machine.h"

/* One value a node, with the machine's constants and variables. Free it with g_free. */
VkfWideComplex *vkf_rough_new(const VkfMachine *machine);

/* Takes the machine's values of these nodes. */
void vkf_rough_take(VkfWideComplex *values, const VkfMachine *machine, const GArray *nodes);

void vkf_rough_run(VkfWideComplex *values, const VkfProgram *program, const GArray *nodes);

/* Computes all of a step, with its slopes. */
void vkf_rough_step(VkfWideComplex *values, const VkfProgram *program, const VkfBody *body);

/* Takes a new pixel, and gives the variables their first values. */
void vkf_rough_start(VkfWideComplex *values, const VkfProgram *program, VkfWideComplex pixel);

void vkf_rough_advance(VkfWideComplex *values, const VkfProgram *program, const VkfBody *body);
