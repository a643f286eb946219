/* The kernels' SPIR-V. */
#pragma once

#include "escape/render/numbers.h"
#include "formula/program.h"

/* Keeps the last general kernels, for the outside and the inside in each number format. Starts as zeros. */
typedef struct {
  struct {
    char *glsl;
    GBytes *spirv;
  } last[2 * (VKF_NUMBERS_PERTURBED + 1)];
  double seconds; /* that making them has taken */
} VkfShaders;

void vkf_shaders_clear(VkfShaders *self);

/* The kernel that iterates a program with a rule. */
GBytes *vkf_power_shader(VkfNumbers numbers);

/* The one for any program. If it `finds_cycles`, it colors the samples that did not escape. */
GBytes *vkf_general_shader(VkfShaders *self, const VkfProgram *program, VkfNumbers numbers,
                           gboolean finds_cycles, GError **error);

GBytes *vkf_schedule_shader(void);
GBytes *vkf_shade_shader(void);
