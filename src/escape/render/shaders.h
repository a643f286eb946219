/* The kernels' SPIR-V. */
#pragma once

#include "escape/render/numbers.h"
#include "formula/program.h"

/* Keeps the last kernel of each number format that was made for a typed formula. */
typedef struct {
  struct {
    char *glsl;
    GBytes *spirv;
  } last[VKF_NUMBERS_PERTURBED + 1];
} VkfShaders;

void vkf_shaders_clear(VkfShaders *self);

/* The kernel that iterates a program with a rule. */
GBytes *vkf_tuned_shader(VkfNumbers numbers);

/* The one for any program. If it `watches`, it colors the samples that did not escape. */
GBytes *vkf_shaders_typed(VkfShaders *self, const VkfProgram *program, VkfNumbers numbers, gboolean watches,
                          GError **error);

GBytes *vkf_schedule_shader(void);
GBytes *vkf_shade_shader(void);
