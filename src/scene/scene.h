/* A scene: everything that decides a picture except its size. A plain value that owns its strings. */
#pragma once

#include "formula/formula.h"

#define VKF_MAX_ITERATIONS 2000000000
#define VKF_MIN_ZOOM_POWER (-3)
#define VKF_MAX_ZOOM_POWER 100000
#define VKF_MAX_COORDINATE 1000

/* scene.c documents each member, and settings.h how automatic values are held. */
typedef struct {
  int formula, power;
  gboolean julia;
  char *julia_re, *julia_im;
  double phoenix_re, phoenix_im;

  char *re, *im, *zoom;
  double rotation;
  gboolean flip;
  double stretch, stretch_angle, aspect;

  int iterations;
  double bailout;
  int antialias;
  gboolean adaptive;

  int coloring; /* VKF_COLORING_* */
  int stripes;
  int trap; /* VKF_TRAP_* */
  char *gradient, *gradient_stops;
  double color_start, period;
  char *color_lead;
  int transfer; /* VKF_TRANSFER_* */
  double cycles, offset;
  gboolean reverse;
  VkfColor interior;
  double relief, light_angle, light_height;
  gboolean dither;

  char *auto_keys;
} VkfScene;

extern const VkfSettingTable vkf_scene_settings;

VkfScene *vkf_scene_new(void);
VkfScene *vkf_scene_copy(const VkfScene *self);
void vkf_scene_free(VkfScene *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VkfScene, vkf_scene_free)

gboolean vkf_scene_set(VkfScene *self, const char *key, const char *text, GError **error);
gboolean vkf_scene_set_number(VkfScene *self, const char *key, double value, GError **error);
char *vkf_scene_to_string(const VkfScene *self);

static inline const VkfFormula *vkf_scene_formula(const VkfScene *self) {
  return &vkf_formulas[self->formula];
}

/* Whether the pixel is the orbit's start, rather than c. */
gboolean vkf_scene_is_julia(const VkfScene *self);

/* Whether the escape count picks the color from the gradient. */
gboolean vkf_scene_colors_counts(const VkfScene *self);

/* Whether the two show the same set, wherever they look at it. */
gboolean vkf_scene_same_set(const VkfScene *a, const VkfScene *b);

/* The stops of the gradient called `name`, or of the active one for NULL. NULL, with `error` unset, if the
 * finder knows no such gradient. */
typedef char *(*VkfGradientFinder)(const char *name, GError **error);

/* Unless the scene has its gradient's stops, takes them from `finder`, which may be NULL, or else from the
 * built-in gradients. */
gboolean vkf_scene_find_gradient(VkfScene *self, VkfGradientFinder finder, GError **error);

/* Records in `auto-keys` which measured values are automatic now, before they are resolved. */
void vkf_scene_note_automatic(VkfScene *self);

/* Makes the values that `auto-keys` lists automatic again. */
void vkf_scene_restore_automatic(VkfScene *self);
