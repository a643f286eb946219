/* Which number format a view needs. */
#pragma once

#include "escape/scene/view.h"

typedef enum { VKF_NUMBERS_FP32, VKF_NUMBERS_FP64, VKF_NUMBERS_PERTURBED } VkfNumbers;

/* What the devices offer of fp64. */
typedef enum { VKF_DOUBLES_NONE, VKF_DOUBLES_SLOW, VKF_DOUBLES_FAST } VkfDoubles;

typedef struct {
  VkfDoubles doubles;
  gboolean has_floats; /* direct steps in them, unless a self-check has found those wrong */
} VkfOffer;

const char *vkf_numbers_name(VkfNumbers numbers);

/* log2 of the finest distance in the plane that the picture has to show. */
double vkf_log2_pixel(const VkfScene *scene, VkfSize size);

typedef struct {
  VkfNumbers numbers;   /* the cheapest that give a right picture */
  gboolean is_doubtful; /* whether the formula's test is too fine for perturbation */
} VkfNumberChoice;

VkfNumberChoice vkf_choose_numbers(const VkfScene *scene, const VkfProgram *program, VkfSize size,
                                   VkfOffer offer);
