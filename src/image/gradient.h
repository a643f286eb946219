/* Gradients. A scene holds one as text, so that it travels with the scene:
 *
 *   [smooth] POSITION:COLOR POSITION:COLOR ...
 *
 * Positions rise from 0 to 1; two stops at one position make a hard edge. The gradient repeats, and
 * blends from its last stop to its first. Blending is linear in sRGB, or along a curve if `smooth`. */
#pragma once

#include "base/color.h"

#define VKF_MAX_GRADIENT_STOPS 8192
/* How finely other programs' gradients are sampled. */
#define VKF_GRADIENT_SAMPLES 2049

typedef struct {
  double position;
  VkfColor color;
} VkfGradientStop;

typedef struct {
  gboolean smooth;
  GArray *stops; /* of VkfGradientStop, at least one */
} VkfGradient;

VkfGradient *vkf_gradient_parse(const char *text, GError **error);
void vkf_gradient_free(VkfGradient *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfGradient, vkf_gradient_free)

/* `position` is from 0 to 1. */
VkfColor vkf_gradient_at(const VkfGradient *self, double position);

char *vkf_gradient_text_from_stops(const VkfGradientStop *stops, size_t count);

/* The few stops that follow `count` evenly spaced colors, from position 0 to 1 inclusive. */
char *vkf_gradient_text_from_samples(const VkfColor *samples, size_t count);

typedef struct {
  const char *name, *stops;
} VkfBuiltinGradient;

/* Ends with a NULL name. */
extern const VkfBuiltinGradient vkf_builtin_gradients[];

/* Ignores letter case. NULL if there is none of that name. */
const VkfBuiltinGradient *vkf_builtin_gradient(const char *name);
